<?xml version="1.0" encoding="UTF-8"?>
<registry>
    <commands>
        <!-- A context, and the share group that it is in. `version` and `extensions` are the driver's strings. -->
        <command>
            <proto>void <name>retakeContext</name></proto>
            <param><ptype>GLuint</ptype> <name>context</name></param>
            <param><ptype>GLuint</ptype> <name>group</name></param>
            <param group="ContextProfileMask"><ptype>GLbitfield</ptype> <name>profile</name></param>
            <param group="ContextFlagMask"><ptype>GLbitfield</ptype> <name>flags</name></param>
            <param>const <ptype>GLchar</ptype> *<name>version</name></param>
            <param>const <ptype>GLchar</ptype> *<name>extensions</name></param>
        </command>
        <!-- A window or other drawable. If it is declared twice, the larger size holds. -->
        <command>
            <proto>void <name>retakeSurface</name></proto>
            <param><ptype>GLuint</ptype> <name>surface</name></param>
            <param><ptype>GLsizei</ptype> <name>width</name></param>
            <param><ptype>GLsizei</ptype> <name>height</name></param>
            <param><ptype>GLint</ptype> <name>red</name></param>
            <param><ptype>GLint</ptype> <name>green</name></param>
            <param><ptype>GLint</ptype> <name>blue</name></param>
            <param><ptype>GLint</ptype> <name>alpha</name></param>
            <param><ptype>GLint</ptype> <name>depth</name></param>
            <param><ptype>GLint</ptype> <name>stencil</name></param>
            <param><ptype>GLint</ptype> <name>samples</name></param>
            <param><ptype>GLboolean</ptype> <name>srgb</name></param>
        </command>
        <!-- The calls that follow are this context's. Surface 0 is none. -->
        <command>
            <proto>void <name>retakeMakeCurrent</name></proto>
            <param><ptype>GLuint</ptype> <name>context</name></param>
            <param><ptype>GLuint</ptype> <name>draw</name></param>
            <param><ptype>GLuint</ptype> <name>read</name></param>
        </command>
        <!-- The setup calls that follow rebuild one part of one object. `class` and `part` are names. -->
        <command>
            <proto>void <name>retakePart</name></proto>
            <param>const <ptype>GLchar</ptype> *<name>class</name></param>
            <param><ptype>GLuint</ptype> <name>name</name></param>
            <param>const <ptype>GLchar</ptype> *<name>part</name></param>
        </command>
        <!-- The frame's picture is taken here: from a surface or, for 0, from the framebuffer being drawn to. -->
        <command>
            <proto>void <name>retakePresent</name></proto>
            <param><ptype>GLuint</ptype> <name>surface</name></param>
            <param><ptype>GLsizei</ptype> <name>width</name></param>
            <param><ptype>GLsizei</ptype> <name>height</name></param>
        </command>
        <!-- The call before this one raised an error in the program too. -->
        <command>
            <proto>void <name>retakeError</name></proto>
            <param><ptype>GLenum</ptype> <name>error</name></param>
        </command>
        <!-- This program linked in the captured process. -->
        <command>
            <proto>void <name>retakeLinked</name></proto>
            <param class="program"><ptype>GLuint</ptype> <name>program</name></param>
        </command>
        <!-- Points a vertex array at client memory, of which `data` starts `skipped` bytes in. `mode` is GL_FLOAT, GL_SIGNED_NORMALIZED, GL_INT or GL_DOUBLE. -->
        <command>
            <proto>void <name>retakeClientArray</name></proto>
            <param><ptype>GLenum</ptype> <name>array</name></param>
            <param><ptype>GLuint</ptype> <name>index</name></param>
            <param><ptype>GLint</ptype> <name>size</name></param>
            <param><ptype>GLenum</ptype> <name>type</name></param>
            <param><ptype>GLenum</ptype> <name>mode</name></param>
            <param><ptype>GLsizei</ptype> <name>stride</name></param>
            <param><ptype>GLsizeiptr</ptype> <name>skipped</name></param>
            <param><ptype>GLsizeiptr</ptype> <name>length</name></param>
            <param len="length">const void *<name>data</name></param>
        </command>
        <!-- What the program wrote through a mapped pointer. `offset` counts from the buffer's start. -->
        <command>
            <proto>void <name>retakeMappedWrite</name></proto>
            <param class="buffer"><ptype>GLuint</ptype> <name>buffer</name></param>
            <param><ptype>GLintptr</ptype> <name>offset</name></param>
            <param><ptype>GLsizeiptr</ptype> <name>length</name></param>
            <param len="length">const void *<name>data</name></param>
        </command>
        <!-- Fills an image that no OpenGL call can upload to: a surface (GL_FRAMEBUFFER), a renderbuffer or one sample of a texture. -->
        <command>
            <proto>void <name>retakePaint</name></proto>
            <param><ptype>GLenum</ptype> <name>srcTarget</name></param>
            <param><ptype>GLuint</ptype> <name>srcName</name></param>
            <param><ptype>GLint</ptype> <name>layer</name></param>
            <param><ptype>GLint</ptype> <name>sample</name></param>
            <param><ptype>GLenum</ptype> <name>aspect</name></param>
            <param><ptype>GLenum</ptype> <name>type</name></param>
            <param><ptype>GLsizei</ptype> <name>width</name></param>
            <param><ptype>GLsizei</ptype> <name>height</name></param>
            <param><ptype>GLsizeiptr</ptype> <name>length</name></param>
            <param len="length">const void *<name>data</name></param>
        </command>
        <!-- Gives an occlusion query a result, for conditional rendering. -->
        <command>
            <proto>void <name>retakeQueryResult</name></proto>
            <param class="query"><ptype>GLuint</ptype> <name>query</name></param>
            <param><ptype>GLenum</ptype> <name>target</name></param>
            <param><ptype>GLboolean</ptype> <name>passed</name></param>
        </command>
    </commands>
</registry>
