/* Another preloaded library, which finds what it wraps with RTLD_NEXT. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

unsigned eglSwapBuffers(void *display, void *surface) {
    puts("overlay saw a swap");
    return ((unsigned (*)(void *, void *))dlsym(RTLD_NEXT, "eglSwapBuffers"))(display, surface);
}

int usleep(unsigned microseconds) { return ((int (*)(unsigned))dlsym(RTLD_NEXT, "usleep"))(microseconds); }
