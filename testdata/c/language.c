// Parts of C for which llc makes code of its own: lists of arguments, weak symbols,
// conversions of what is loaded, atomics, and loops that become vectors.
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>

#define APART __attribute__((noinline))
enum { N = 40 };

extern int absent(void) __attribute__((weak));
uint8_t bytes[4 * N], narrow[3 * N];
int16_t halves[N];
float reals[N];

APART double twice(int n, ...) {
  va_list first, second;
  va_start(first, n);
  va_copy(second, first);
  double sum = 0;
  for (int i = 0; i < n; i++) sum += va_arg(first, int) * 100 + va_arg(second, int);
  va_end(first);
  va_end(second);
  return sum;
}

APART int grown(int n) {
  volatile char room[n];
  return room[n - 1] = 5;
}

APART float loaded(const uint8_t *p, const uint16_t *q) { return *p * 0.5f + *q; }

APART void count(int16_t *p, uint64_t bits) { *p = __builtin_popcountll(bits); }

APART int atomics(int16_t *p) {
  int16_t expected = __atomic_fetch_nand(p, 0x0ff0, __ATOMIC_SEQ_CST);
  return __atomic_compare_exchange_n(p, &expected, 7, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST) + expected;
}

APART unsigned loops(int n, int k) {
  for (int i = 0; i < n; i++) halves[i] = (int8_t)bytes[2 * i] * (int8_t)bytes[2 * i + 1] >> 2;
  for (int i = 0; i < n; i++) narrow[3 * i] = bytes[i] + k, narrow[3 * i + 1] = bytes[n - i], narrow[3 * i + 2] = bytes[i] >> 3;
  for (int i = 0; i < n; i++) reals[i] = __builtin_copysignf(bytes[i] > 99.5f ? 1 : bytes[i], halves[i]);
  unsigned sum = 0;
  for (int i = 0; i < 3 * n; i++) sum += narrow[i];
  return sum + __builtin_popcount(sum);
}

int main(int argc, char **argv) {
  for (int i = 0; i < 4 * N; i++) bytes[i] = i * i * 37 + argc;
  unsigned hash = loops(N * argc, argc + 4);
  for (int i = 0; i < N; i++) hash = hash * 31 + halves[i] + narrow[3 * i + i % 3] + (int)reals[i];
  printf("%u %g %g\n", hash, twice(3, 1, 2, argc), loaded(bytes + 3, (uint16_t *)halves + 1));
  count(halves + 5, hash);
  printf("%d %d %d\n", grown(5000 * argc), atomics(halves + 5), absent ? absent() : -1);
  return 3;
}
