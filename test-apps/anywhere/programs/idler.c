/* Waits to be ended. It needs no libc, so that it builds as a 32-bit program on any machine. */
void _start(void) {
    for (int call;;) __asm__ volatile("int $0x80" : "=a"(call) : "a"(29));
}
