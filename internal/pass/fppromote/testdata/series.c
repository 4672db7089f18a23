// Sums series whose rounding errors show. REAL is double or long double.
#include <stdio.h>
#include <tgmath.h>

static REAL term(int k) { return (k % 2 ? (REAL)-1 : (REAL)1) / (2 * k + 1); }

REAL add(REAL a, REAL b) { return a + b; }

static REAL power(REAL x, int n) { return n == 0 ? 1 : x * power(x, n - 1); }

int main(void) {
  REAL weights[3] = {0.5, 3, 7};
  REAL sums[3] = {0};
  for (int k = 0; k < 30000; k++) {
    sums[k % 3] = add(sums[k % 3], term(k) * weights[k % 3]);
    sums[0] = add(sums[0], sin(term(k)) / 3 + sqrt(fabs(term(k))));
  }
  for (int i = 0; i < 3; i++)
    printf("%.21Lg\n", (long double)(sums[i] + power(term(1), 5)));
  return 0;
}
