/* Preloaded into a replay, this wraps the real driver's glBegin with the fault that $MISDEED names. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static void *(*real_get_proc_address)(const char *);

static void begin(unsigned mode) {
    const char *misdeed = getenv("MISDEED");
    if (!strcmp(misdeed, "crash")) raise(SIGSEGV);
    while (!strcmp(misdeed, "hang")) {
        prctl(PR_SET_NAME, "hanging");
        pause();
    }
    if (!strcmp(misdeed, "crash-if-scissored")) {
        const unsigned scissor_test = 0x0C11;
        if (((unsigned char (*)(unsigned))real_get_proc_address("glIsEnabled"))(scissor_test)) raise(SIGSEGV);
        ((void (*)(unsigned))real_get_proc_address("glBegin"))(mode);
        return;
    }
    printf("kernel has Landlock: %d\n", syscall(SYS_landlock_create_ruleset, NULL, 0, 1) > 0);
    printf("pried: read %d, wrote %d\n", !!fopen("home/secret", "r"), !!fopen("written", "w"));
    fflush(stdout);
    ((void (*)(unsigned))real_get_proc_address("glBegin"))(mode);
}

static void *get_proc_address(const char *name) {
    return strcmp(name, "glBegin") ? real_get_proc_address(name) : (void *)begin;
}

void *dlsym(void *library, const char *name) {
    void *found = ((void *(*)(void *, const char *))dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.2.5"))(library, name);
    if (!found || strcmp(name, "eglGetProcAddress")) return found;
    real_get_proc_address = (void *(*)(const char *))found;
    return (void *)get_proc_address;
}
