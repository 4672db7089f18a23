// Asking LLVM a question that it does not expect may abort, crash or hang, so
// such questions are asked in a child process.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/ErrorHandling.h"

#include <cstdio>
#include <string>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using Answer = llvm::function_ref<std::string(size_t)>;

[[noreturn]] inline void answerFrom(size_t First, size_t Count, Answer Ask, FILE *Out) {
  rlimit NoCore = {0, 0};
  setrlimit(RLIMIT_CORE, &NoCore);
  if (!freopen("/dev/null", "w", stderr))
    _exit(1);
  for (size_t I = First; I < Count; ++I) {
    alarm(20);
    std::string Text = Ask(I);
    fwrite(Text.c_str(), 1, Text.size() + 1, Out);
    fflush(Out);
  }
  _exit(0);
}

// Passes Ask(I) to Take for each I below Count, except those that Ask dies on.
inline void askIsolated(size_t Count, Answer Ask,
                        llvm::function_ref<void(size_t, llvm::StringRef)> Take) {
  char *Text = nullptr;
  size_t Capacity = 0;
  for (size_t Next = 0; Next < Count; ++Next) {
    int Pipe[2];
    pid_t Child = pipe(Pipe) ? -1 : fork();
    if (Child < 0)
      llvm::report_fatal_error("cannot start a child process", false);
    if (Child == 0)
      answerFrom(Next, Count, Ask, fdopen(Pipe[1], "w"));
    close(Pipe[1]);
    FILE *In = fdopen(Pipe[0], "r");
    while (getdelim(&Text, &Capacity, '\0', In) > 0)
      Take(Next++, Text);
    fclose(In);
    waitpid(Child, nullptr, 0);
  }
  free(Text);
}
