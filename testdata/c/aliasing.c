// Pointers that may alias, called both ways, and volatile accesses.
#include <stdio.h>

#define OPAQUE __attribute__((noinline))

OPAQUE int read_then_write(int *a, int *b, int x) {
  int old = *a;
  *b = x;
  return (old ^ x) + (old & 3 * x);
}

OPAQUE void update(int *a, int *b, int x) {
  int old = *a;
  *b += x;
  *a = old - *b;
  a[1] |= x, b[1] ^= a[1];
}

OPAQUE long overlap(long *whole, char *bytes) {
  long before = *whole;
  bytes[3] += 5;
  return *whole - before;
}

OPAQUE void bump(int *a) { ++*a; }

OPAQUE int around_call(int *a, int x) {
  int old = *a;
  bump(a);
  return old * x;
}

volatile int port = 3;

OPAQUE int poll(int *a, int n) {
  int sum = 0;
  while (n--) {
    int seen = port;
    port += *a;
    sum += seen * port - seen;
  }
  return sum;
}

int main(void) {
  int a[2] = {7, 11}, b[2] = {13, 17};
  long whole = 1, other = 2;
  printf("%d\n", read_then_write(a, b, 21));
  printf("%d\n", read_then_write(a, a, 34));
  update(a, b, 5), update(a, a, 9);
  printf("%d %d %d %d\n", a[0], a[1], b[0], b[1]);
  printf("%ld\n", overlap(&whole, (char *)&whole));
  printf("%ld\n", overlap(&whole, (char *)&other));
  printf("%d\n", around_call(b, 3));
  printf("%d\n", poll(a, 9));
  return 0;
}
