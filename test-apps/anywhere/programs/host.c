/* host local|deepbind LIBRARY: runs a game that is a plug-in, as engines and language runtimes do. */
#define _GNU_SOURCE
#include <assert.h>
#include <dlfcn.h>
#include <string.h>

int main(int argc, char **argv) {
    void *game = dlopen(argv[argc - 1], RTLD_LAZY | RTLD_LOCAL | (strcmp(argv[1], "deepbind") ? 0 : RTLD_DEEPBIND));
    assert(game);
    return ((int (*)(int, char **))dlsym(game, "main"))(1, argv);
}
