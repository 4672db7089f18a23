// Calls of the C library in which the calling convention has a part.
#include <complex.h>
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static volatile int seven = 7;
static volatile double third = 1.0 / 3;
static _Thread_local int calls;
static jmp_buf escape;

__attribute__((noinline)) static void say(const char *format, ...) {
  va_list list;
  va_start(list, format);
  calls += vprintf(format, list) > 0;
  va_end(list);
}

static int descending(const void *a, const void *b) { return *(const int *)b - *(const int *)a; }
static void farewell(void) { printf("%d calls\n", calls); }

__attribute__((noinline)) static int descend(int depth) {
  if (depth == 0)
    longjmp(escape, seven);
  return descend(depth - 1) * seven;
}

int main(void) {
  atexit(farewell);
  long double wide = (long double)third * seven;
  printf("%d %lld %s %c %.17g %.21Lg %d %d %d %d %g %lld\n", -seven, seven * -1000000000000LL, "text", 'c', third, wide, 1, 2, 3, 4, 5.0, 6LL);
  say("%hhd %f %Lf %llx %g %g %g %g %g %g %g %g %d\n", 200, third, wide, ~0ULL, 1., 2., 3., 4., 5., 6., 7., 8., 9);

  int *numbers = malloc(4 * sizeof(int));
  numbers = realloc(numbers, 8 * sizeof(int));
  for (int i = 0; i < 8; i++)
    numbers[i] = rand() % 100;
  qsort(numbers, 8, sizeof(int), descending);
  say("%d %d %d\n", numbers[0], numbers[3], numbers[7]);
  free(numbers);

  char text[40], *end;
  snprintf(text, sizeof text, "%d9999999999999999999999x", seven);
  long long most = strtoll(text, &end, 10);
  say("%lld %d %c %d\n", most, errno == ERANGE, toupper(*end), !!isdigit(*text));

  div_t small = div(-50, seven);
  lldiv_t large = lldiv(most, seven);
  say("%d %d %lld %lld\n", small.quot, small.rem, large.quot, large.rem);

  int exponent;
  double fraction = frexp(pow(third, seven), &exponent);
  say("%a %d %a %ld %.18Lg\n", fraction, exponent, floorf(third * 100), lround(third * -100), sqrtl(wide));

  double complex z = (third * 3 + seven * I) / (third * 3 - I);
  float complex w = (float complex)z / (seven / 7 - I);
  say("%g %g %g %g\n", creal(z), cimag(z), crealf(w), cimagf(w));

  int jumped = setjmp(escape);
  if (!jumped)
    descend(3);
  fprintf(stdout, "%d\n", jumped);
  exit(seven - 4);
}
