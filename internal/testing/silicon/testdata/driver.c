// Reads records from the standard input. For each it loads the registers, calls the
// function, and writes the record back with what they then hold, or with the signal
// that stopped it. It needs no C library. state_test.go has the same layout.

typedef unsigned long long u64;

struct record {
  u64 function, signal;
  u64 integers[8]; // at 16; with 32 bits, packed
  u64 flags, unused; // at 80
  u64 vectors[40]; // at 96; without AVX-512, the x87's stack is at 256
  u64 masks[12]; // at 416
  u64 memory[32];
};

// The linker puts this at a fixed address, which the interpreter uses too.
__attribute__((section(".state"))) struct record state;
__attribute__((aligned(16))) char stack[1 << 16];
static char signal_stack[1 << 17];

void run(void);         // from state to state
void restart(int code); // calls resume on an empty stack

#if defined(__x86_64__)
#ifdef AVX512
#define LOAD ".irp n,0,1,2,3,4\n vmovdqu64 state+96+64*\\n, %zmm\\n\n.endr\n .irp n,1,2,3,4\n kmovq state+408+8*\\n, %k\\n\n.endr\n"
#define STORE ".irp n,0,1,2,3,4\n vmovdqu64 %zmm\\n, state+96+64*\\n\n.endr\n .irp n,1,2,3,4\n kmovq %k\\n, state+408+8*\\n\n.endr\n"
#else
#define LOAD ".irp n,0,1,2,3,4\n vmovdqu state+96+32*\\n, %ymm\\n\n fldt state+320-16*\\n\n.endr\n"
#define STORE ".irp n,0,1,2,3,4\n vmovdqu %ymm\\n, state+96+32*\\n\n fstpt state+256+16*\\n\n.endr\n"
#endif
enum { READ = 0, WRITE = 1, EXIT = 60, SIGACTION = 13, SIGALTSTACK = 131 };
long sys(long a, long b, long c, long d, long number);
__asm__(
    "sys: mov %rcx, %r10; mov %r8, %rax; syscall; ret\n"
    ".globl _start\n_start: xor %edi, %edi\n"
    "restart: mov $stack+65536, %esp; call resume\n"
    "run: push %rbx; fninit\n" LOAD
    ".set at, 16\n.irp r,rax,rcx,rdx,rsi,rdi,r8,r9,rbx\n mov state+at, %\\r\n.set at, at+8\n.endr\n"
    "pushq state+80; popfq; call *state; pushfq; popq state+80; cld\n"
    ".set at, 16\n.irp r,rax,rcx,rdx,rsi,rdi,r8,r9,rbx\n mov %\\r, state+at\n.set at, at+8\n.endr\n"
    STORE "pop %rbx; ret\n");
#elif defined(__aarch64__)
enum { READ = 63, WRITE = 64, EXIT = 93, SIGACTION = 134, SIGALTSTACK = 132 };
long sys(long a, long b, long c, long d, long number);
__asm__(
    "sys: mov x8, x4; svc 0; ret\n"
    ".globl _start\n_start: mov x0, 0\n"
    "restart: ldr x1, =stack+65536; mov sp, x1; bl resume\n"
    "run: stp x19, x30, [sp, -16]!; ldr x19, =state\n"
    "ldr x9, [x19, 80]; msr nzcv, x9; msr fpcr, xzr; clrex\n"
    ".irp n,0,1,2,3,4,5,6,7\n ldr x\\n, [x19, 16+8*\\n]; ldr q\\n, [x19, 96+16*\\n]\n.endr\n"
    "ldr x9, [x19]; blr x9\n"
    ".irp n,0,1,2,3,4,5,6,7\n str x\\n, [x19, 16+8*\\n]; str q\\n, [x19, 96+16*\\n]\n.endr\n"
    "mrs x9, nzcv; str x9, [x19, 80]; ldp x19, x30, [sp], 16; ret\n");
#else
enum { READ = 63, WRITE = 64, EXIT = 93, SIGACTION = 134, SIGALTSTACK = 132 };
long sys(long a, long b, long c, long d, long number);
#if __riscv_xlen == 64
#define LOAD "ld"
#define STORE "sd"
#else
#define LOAD "lw"
#define STORE "sw"
#endif
#ifdef FLOATS_IN_INTEGERS
#define FLOAT(op) ""
#else
#define FLOAT(op) op " fa\\n, 96+8*\\n(t0)\n"
#endif
#define TEXT(x) #x
#define AT(xlen) " a\\n, 16+" TEXT(xlen) "/8*\\n(t0)\n"
__asm__(
    "sys: mv a7, a4; ecall; ret\n"
    ".globl _start\n_start: li a0, 0\n"
    "restart: lla sp, stack+65536; call resume\n"
    "run: addi sp, sp, -16;" STORE " ra, 0(sp); lla t0, state; fscsr zero\n"
    ".irp n,0,1,2,3,4,5,6,7\n" LOAD AT(__riscv_xlen) FLOAT("fld") ".endr\n"
    LOAD " t1, 0(t0); jalr t1; lla t0, state\n"
    ".irp n,0,1,2,3,4,5,6,7\n" STORE AT(__riscv_xlen) FLOAT("fsd") ".endr\n"
    LOAD " ra, 0(sp); addi sp, sp, 16; ret\n");
#endif

static struct record batch[512];
static long filled, next;

static void copy(struct record *to, const struct record *from) {
#ifdef AVX512 // Bochs takes long over each instruction
  __asm__ volatile(".set at, 0\n.rept 12\n vmovdqu64 at(%1), %%zmm0; vmovdqu64 %%zmm0, at(%0)\n.set at, at+64\n.endr" : : "r"(to), "r"(from) : "xmm0", "memory");
#else
  for (unsigned i = 0; i < sizeof *to / sizeof(u64); i++) ((volatile u64 *)to)[i] = ((const u64 *)from)[i];
#endif
}

static long transfer(long call, long file, long size) {
  long done = 0, n;
  while (done < size && (n = sys(file, (long)batch + done, size - done, 0, call)) > 0) done += n;
  return done;
}

static void catch_signals(void) {
  enum { ILL = 4, TRAP = 5, BUS = 7, FPE = 8, SEGV = 11, RESTORER = 1 << 26, ONSTACK = 1 << 27, NODEFER = 1 << 30 };
  static const int signals[] = {ILL, TRAP, BUS, FPE, SEGV};
  static const long where[] = {(long)signal_stack, 0, sizeof signal_stack};
  static const long action[6] = {(long)restart, RESTORER | ONSTACK | NODEFER};
  sys((long)where, 0, 0, 0, SIGALTSTACK);
  for (int i = 0; i < 5; i++) sys(signals[i], (long)action, 0, 8, SIGACTION);
}

void resume(int signal) {
  if (signal)
    batch[next++].signal = signal;
  else
    catch_signals();
  do {
    for (; next < filled; next++) {
      copy(&state, &batch[next]);
      run();
      copy(&batch[next], &state);
    }
    transfer(WRITE, 1, filled * sizeof state);
    filled = transfer(READ, 0, sizeof batch) / sizeof state;
    next = 0;
  } while (filled);
  sys(0, 0, 0, 0, EXIT);
}
