/* reaper GAME: a 32-bit program with no libc that becomes GAME, as a launcher's small helper does. */
__asm__(".globl _start\n"
        "_start: mov (%esp), %eax\n"
        "mov 8(%esp), %ebx\n"
        "lea 8(%esp), %ecx\n"
        "lea 8(%esp, %eax, 4), %edx\n"
        "mov $11, %eax\n"
        "int $0x80\n"
        "hlt\n");
