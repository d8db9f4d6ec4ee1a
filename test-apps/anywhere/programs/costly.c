/* Linked into game.c with --wrap=glClear: CPU work in each frame, inside a function that is inlined. */
void __real_glClear(unsigned mask);

static inline __attribute__((always_inline)) void step_world(void) {
    for (volatile long round = 0; round < 60000000; round++) {}
}

void __wrap_glClear(unsigned mask) {
    step_world();
    __real_glClear(mask);
}
