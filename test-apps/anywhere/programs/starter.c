/* starter HOW GAME: starts GAME through the libc function HOW, with an environment that has lost the shims. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
#define IS(how) !strcmp(argv[1], how)
    char *game = argv[argc - 1], *args[] = {game, "plain", NULL};
    pid_t pid;
    int status = 1;
    unsetenv("LD_PRELOAD"), unsetenv("RETAKE_CONFIG"), unsetenv("XDG_DATA_DIRS");
    for (int count = 0; IS("crowded") && count < 2000; count++) {
        char name[16];
        sprintf(name, "V%d", count);
        setenv(name, "1", 1);
    }

    if (IS("execve") || IS("crowded")) execve(game, args, environ);
    if (IS("execv")) execv(game, args);
    if (IS("execvp")) execvp(game, args);
    if (IS("execvpe")) execvpe(game, args, environ);
    if (IS("fexecve")) fexecve(open(game, O_RDONLY), args, environ);
    /* A failed call must return, and enough arguments spill from the registers to the stack. */
    if (IS("execl") && execl("/no/such/file", "", NULL) == -1) execl(game, game, "plain", NULL);
    if (IS("execlp")) execlp("env", "env", "A=1", "B=2", "C=3", "D=4", "E=5", game, NULL);
    if (IS("execle")) execle("/usr/bin/env", "env", "A=1", "B=2", "C=3", "D=4", "E=5", game, NULL, environ);
    if (IS("posix_spawn")) posix_spawn(&pid, game, NULL, NULL, args, environ);
    if (IS("posix_spawnp")) posix_spawnp(&pid, game, NULL, NULL, args, environ);
    if (IS("vfork") && !vfork()) execv(game, args), _exit(1);
    if (IS("system")) return system(game) != 0;
    if (IS("popen")) return pclose(popen(game, "w")) != 0;
    wait(&status);
    return status != 0;
}
