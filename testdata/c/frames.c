// Calls, spills and every shape of stack frame.
#include <alloca.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define OPAQUE __attribute__((noinline))

struct wide { long words[9]; };

OPAQUE long mix(long a, long b) { return (a ^ b >> 3) * 31 % 1000003; }

OPAQUE long many(long a, int b, short c, char d, long e, long f, long g, long h, long i, double j) {
  return mix(a, b) + mix(c, d) * mix(e, f) - mix(g, h) + i + (long)j;
}

OPAQUE long pressure(long n) {
  long a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8, i = 9, j = 10, k = 11, l = 12, m = 13, o = 14, p = 15;
  double x = 0.5, y = 1.5;
  while (n--) {
    long first = a;
    a = b + 1, b = c ^ n, c = d - 2, d = e + f, e = f % 97, f = g + 3, g = h ^ 5, h = i + j, i = j % 89;
    j = k + 7, k = l ^ m, l = m + 1, m = o % 83, o = p + n, p = n % 3 ? first : mix(first, a);
    x = y * 0.5 + n, y = x / 3;
  }
  return a + b + c + d + e + f + g + h + i + j + k + l + m + o + p + (long)(x + y);
}

OPAQUE double sum(int n, ...) {
  va_list list;
  double total = 0;
  va_start(list, n);
  while (n--) total += va_arg(list, int), total *= va_arg(list, double);
  va_end(list);
  return total;
}

OPAQUE long checksum(const char *bytes, int n) { return n ? mix(checksum(bytes + 1, n - 1), *bytes) : 1; }

OPAQUE long dynamic(int n) {
  _Alignas(64) char aligned[64];
  char *bytes = alloca(n);
  memset(bytes, n, n), memset(aligned, 3, sizeof aligned);
  return checksum(bytes, n) + checksum(aligned, 64) + (uintptr_t)aligned % 64;
}

OPAQUE long large(int n) {
  char bytes[70000];
  memset(bytes, n, sizeof bytes);
  return checksum(bytes + 69990, 10) + many(n, 2, 3, 4, 5, 6, 7, 8, 9, 10);
}

OPAQUE long by_value(struct wide w, int i) { return i < 0 ? 0 : mix(w.words[i], w.words[8]); }

OPAQUE long early(long n) { return n < 5 ? n : mix(early(n - 5), n) + n; }

int main(void) {
  struct wide w = {{1, 2, 3, 4, 5, 6, 7, 8, 9}};
  printf("%ld %ld %ld\n", many(1, 2, 3, 4, 5, 6, 7, 8, 9, 10.5), pressure(100), early(42));
  printf("%g %ld %ld %ld\n", sum(3, 1, 1.5, 2, 2.5, 3, 3.5), dynamic(37), large(5), by_value(w, 4));
  return 0;
}
