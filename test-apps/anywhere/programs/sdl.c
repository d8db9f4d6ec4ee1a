/* An SDL game that grabs the keyboard and the mouse, and prints the keys that it gets. */
#include <SDL2/SDL.h>
#include <SDL2/SDL_opengl.h>
#include <assert.h>
#include <unistd.h>

int main(void) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    assert(!SDL_Init(SDL_INIT_VIDEO));
    SDL_Window *window = SDL_CreateWindow("sdl", 0, 0, 320, 200, SDL_WINDOW_OPENGL);
    assert(window && SDL_GL_CreateContext(window));
    SDL_SetWindowKeyboardGrab(window, SDL_TRUE);
    SDL_SetRelativeMouseMode(SDL_TRUE);
    for (int frame = 0; access("stop", F_OK); frame++) {
        for (SDL_Event event; SDL_PollEvent(&event);) {
            if (event.type == SDL_KEYUP) printf("released %s\n", SDL_GetKeyName(event.key.keysym.sym));
            if (event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_FOCUS_GAINED) puts("focused");
        }
        glClearColor(frame % 50 / 50.f, 0.5f, 0, 1);
        glClear(GL_COLOR_BUFFER_BIT);
        glRectf(0, 0, 1, 1);
        SDL_GL_SwapWindow(window);
        printf("drew frame %d\n", frame);
        SDL_Delay(10);
    }
    return 0;
}
