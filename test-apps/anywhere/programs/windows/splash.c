/* splash GAME: shows three frames with OpenGL, starts GAME and leaves, as a game's launcher does. */
#include <windows.h>

#include <GL/gl.h>

int main(int argc, char **argv) {
    HDC screen = GetDC(CreateWindowA("static", "splash", WS_POPUP | WS_VISIBLE, 0, 0, 64, 64, NULL, NULL, NULL, NULL));
    PIXELFORMATDESCRIPTOR wanted = {sizeof wanted, 1, PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER};
    SetPixelFormat(screen, ChoosePixelFormat(screen, &wanted), &wanted);
    if (!wglMakeCurrent(screen, wglCreateContext(screen))) return 3;
    for (int frame = 0; frame < 3; frame++) {
        glClear(GL_COLOR_BUFFER_BIT);
        glRectf(0, 0, 0.3f * frame, 1);
        SwapBuffers(screen);
    }
    return WinExec(argv[argc - 1], SW_SHOW) > 31 ? 0 : 3;
}
