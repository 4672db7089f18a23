# The ROM of a PC that runs one Linux program, for Bochs has AVX-512 and QEMU has not.
# It enters long mode, serves the system calls of driver.c, and turns faults into signals.
# bochs_test.go fills the memory, and reads the output at the breakpoint.

.set TABLES, 0x1000          # of pages: three levels, the last for two gigabytes
.set GATES, 0x5000
.set HANDLER, 0x6000         # the program's, for signals
.set READ, 0x6008            # how far the input has been read
.set WRITTEN, 0x6010
.set ROM, 0xf0000
.set ENTRY, 0x100000         # the program's; then the size of the input
.set STATE, 0x50000000
.set INPUT, 0x800000         # the output replaces what has been read

.code16
start:
  cli
  lgdtl %cs:segments - start
  mov $0x33, %eax
  mov %eax, %cr0
  mov $16, %ax
  mov %ax, %ds
  # Bochs gives out its memory as it is first touched, yet loads an image as one piece.
  mov $ENTRY, %ebx
1:mov (%ebx), %eax
  add $0x10000, %ebx
  cmp $0x10000000, %ebx
  jne 1b
  movl $TABLES + 0x1003, TABLES
  movl $TABLES + 0x2003, TABLES + 0x1000
  movl $TABLES + 0x3003, TABLES + 0x1008
  mov $0x83, %eax
  mov $TABLES + 0x2000, %di
1:mov %eax, (%di)
  add $0x200000, %eax
  add $8, %di
  cmp $TABLES + 0x2000 + 8 * 128, %di
  jne 1b
  movl $0x600000 + 0x83, TABLES + 0x2000 + (STATE >> 18)
  mov $TABLES, %eax
  mov %eax, %cr3
  mov $0x40620, %eax         # XSAVE, SSE and wide page tables
  mov %eax, %cr4
  mov $0xc0000080, %ecx
  mov $0x101, %eax           # long mode and SYSCALL
  xor %edx, %edx
  wrmsr
  mov $0x80000033, %eax
  mov %eax, %cr0
  ljmpl $8, $ROM + long - start

.code64
long:
  mov $GATES, %esp
  xor %ecx, %ecx
  mov $0xe7, %eax            # the registers of AVX-512
  xsetbv
  mov $0xc0000082, %ecx
  mov $ROM + serve - start, %eax
  wrmsr
  dec %ecx
  mov $8, %edx
  wrmsr
  mov $GATES, %edi
1:movabs $0x000f8e0000080000 + fault - start, %rax
  mov %rax, (%rdi)
  add $16, %edi
  cmp $GATES + 16 * 32, %edi
  jne 1b
  movw $illegal - start, GATES + 16 * 6
  lidt ROM + gates - start
  jmp *ENTRY

illegal:
  mov $4, %edi
  jmp *HANDLER
fault:
  mov $11, %edi
  jmp *HANDLER

serve:
  mov %rcx, %r11
  cmp $1, %eax
  jb read
  je write
  cmp $60, %eax
  je exit
  cmp $13, %eax
  jne 1f
  mov (%rsi), %rax
  mov %rax, HANDLER
1:jmp *%r11
read:
  mov ENTRY + 8, %rax
  sub READ, %rax
  cmp %rax, %rdx
  cmova %rax, %rdx
  mov %rsi, %rdi
  mov READ, %rsi
  add $INPUT, %rsi
  add %rdx, READ
  jmp copy
write:
  mov WRITTEN, %rdi
  add $INPUT, %rdi
  add %rdx, WRITTEN
copy:
  mov %rdx, %rax
1:sub $64, %rdx
  jb 2f
  vmovdqu64 (%rsi,%rdx), %zmm0
  vmovdqu64 %zmm0, (%rdi,%rdx)
  jmp 1b
2:jmp *%r11
exit:
  xchg %bx, %bx              # the breakpoint

gates:
  .word 16 * 32 - 1
  .quad GATES
segments:                    # which is also the unused first one
  .word 23
  .long ROM + segments - start
  .word 0
  .quad 0x00af9b000000ffff, 0x00cf93000000ffff

.code16
.org 0xfff0
  ljmp $ROM >> 4, $0
.org 0x10000
