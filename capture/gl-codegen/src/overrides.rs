//! What `gl.xml` does not say, or says wrongly: a row for each rule, with its reason.
//!
//! A pattern is a glob over a command's name without `gl`, with or without its vendor suffix. In each table the first
//! row that matches holds, except in [`TRAITS`]. Rules are Rust expressions over the types of `retake-gl-schema`.

pub struct Row {
    pub pattern: &'static str,
    pub rule: &'static str,
    pub reason: &'static str,
}

pub const fn row(pattern: &'static str, rule: &'static str, reason: &'static str) -> Row {
    Row { pattern, rule, reason }
}

/// Over extension names, without `GL_`. A command is unsupported when everything that provides it is, and it is not
/// an alias of one that is supported. `hidden` also takes the extension off the list that the program sees.
#[rustfmt::skip]
pub const EXTENSIONS: &[Row] = &[
    row("{ARB,NV,IMG}_bindless_texture", "hidden", "texture handles inside buffers cannot be remapped"),
    row("NV_{shader_buffer_load,shader_buffer_store,vertex_buffer_unified_memory,uniform_buffer_unified_memory,bindless_multi_draw_indirect*,command_list}", "hidden", "GPU addresses inside buffers cannot be remapped"),
    row("{ARB,EXT,AMD}_sparse_*", "hidden", "page commitments cannot be queried"),
    row("{NV_vertex_array_range*,NV_pixel_data_range,AMD_pinned_memory}", "hidden", "the driver reads client memory at unknown times"),
    row("{EXT_memory_object*,EXT_semaphore*,EXT_win32_keyed_mutex,EXT_external_buffer,EXT_x11_sync_object,ARB_cl_event}", "", "memory and synchronisation shared with another API"),
    row("NV_{vdpau_*,memory_*,timeline_semaphore,draw_vulkan_image,video_capture,present_video,gpu_multicast}", "", "objects shared with another API or device"),
    row("{ARB,NV}_sample_locations", "", "programmable sample locations are not saved"),
    row("{ARB_imaging,EXT_convolution,EXT_histogram,EXT_color_subtable,EXT_paletted_texture,EXT_pixel_transform*}", "", "the imaging subset is not saved"),
    row("{ARB_vertex_blend,ARB_matrix_palette,OES_matrix_palette,EXT_vertex_weighting}", "", "fixed-function skinning is not saved"),
    row("EXT_{vertex_shader,coordinate_frame,cull_vertex,index_func,index_material,light_texture,texture_perturb_normal,bindable_uniform,multisample}", "", "its state is not saved"),
    row("EXT_{shader_pixel_local_storage2,fragment_shading_rate,raster_multisample,multiview_draw_buffers,texture_storage_compression}", "", "its state is not saved"),
    row("NV_{conditional_render,copy_image,primitive_restart,texture_barrier,half_float,draw_buffers,read_buffer,gpu_shader5,viewport_swizzle}", "supported", "stateless, or saved"),
    row("{AMD_gpu_shader_int64,MESA_window_pos,MESA_framebuffer_flip_y,ATI_separate_stencil,ATI_fragment_shader,GREMEDY_*}", "supported", "stateless, or saved"),
    row("{NV,NVX,AMD,ATI,APPLE,INTEL,QCOM,ARM,IMG,ANGLE,OVR,MESA}_*", "", "one vendor's extension, whose state is not saved"),
    row("{SGI,SGIS,SGIX,HP,SUN,SUNX,PGI,3DFX,INGR,IBM}_*", "", "an extension of hardware that is no longer made"),
];

/// Single commands of extensions that are otherwise supported.
#[rustfmt::skip]
pub const UNSUPPORTED: &[Row] = &[
    row("EGLImageTarget*", "", "the image belongs to EGL; a texture that is given one is saved by its texels, and a renderbuffer is not followed"),
    row("{Accumx,Bitmapx,Map1x,Map2x,PixelMapx,ConvolutionParameterx*,FeedbackBufferx}", "", "no driver implements fixed-point desktop calls"),
    row("{UseShaderProgramEXT,CreateShaderProgramEXT,ActiveProgramEXT}", "", "the withdrawn desktop form of separate shader objects"),
    row("{FramebufferTexture2DMultisampleEXT,TextureRenderbufferEXT,MultiTexRenderbufferEXT}", "", "its state is not saved"),
];

#[rustfmt::skip]
pub const ROLES: &[Row] = &[
    row("{Read{,n}Pixels,Get{,n}{,Compressed}{Tex,Texture,MultiTex}{,Sub}Image,Get{,Named}BufferSubData}", "Transfer", "a read-back is work, and may fill a buffer"),
    row("{GetQueryObject*,GetQueryBufferObject*}", "Plain", "may write to a query buffer"),
    row("{Get*,Is*,Are*Resident,Check*Status,QueryMatrixx}", "Query", "changes nothing"),
    row("{DebugMessage*,Object{,Ptr}Label,LabelObject,StringMarker,FrameTerminator,InsertEventMarker,{Push,Pop}{DebugGroup,GroupMarker}}", "Hint", "diagnostics"),
    row("{{Lock,Unlock}Arrays,MaxShaderCompilerThreads,ReleaseShaderCompiler,Validate*}", "Hint", "changes no result; locked arrays would outlive the replay's copies"),
    row("{GenLists,GenProgramsARB,GenFragmentShaders}", "Hint", "these objects keep their captured names"),
    row("Begin", "Begin", "opens a draw"),
    row("End", "End", "closes a draw"),
    row("{CallList,CallLists}", "CallList", "a draw if the list draws"),
    row("{{,Multi}DrawArrays*,{,Multi}Draw{,Range}Elements*,DrawTransformFeedback*}", "Draw", "draws from arrays"),
    row("{Rect[dfisx]{,v},EvalMesh?,DrawPixels,CopyPixels,Bitmap,DrawTex[fisx]{,v}}", "Draw", "draws without arrays"),
    row("DispatchCompute*", "Dispatch", "compute"),
    row("{Clear,ClearBuffer{f,i,ui}v,ClearBufferfi,ClearNamedFramebuffer*,Clear{,Named}Buffer{,Sub}Data,ClearTex{,Sub}Image}", "Clear", "fills an image or a buffer"),
    row("{Accum,Blit*Framebuffer,Copy*Image*,*Copy*BufferSubData,Generate*Mipmap,{,Compressed}{Tex,Texture,MultiTex}{,Sub}Image?D,{,Named}Buffer{,Sub}Data}", "Transfer", "moves data"),
    row("{Vertex,Color,SecondaryColor,Normal,TexCoord,MultiTexCoord,VertexAttrib,VertexAttrib[IL],EvalCoord,EvalPoint}{,P}[1-4]*", "Vertex", "allowed between glBegin and glEnd"),
    row("{FogCoord[fdh]{,v},Index{d,f,i,s,ub,x}{,v},EdgeFlag{,v},Material*,ArrayElement,PrimitiveRestartNV,VertexAttribs[1-4]hv}", "Vertex", "allowed between glBegin and glEnd"),
    row("Delete*", "Delete", "ends an object"),
];

/// What a command does to its subject: the object of that class that it names, or else the one bound to its target.
/// Small containers need no rule, because replay rebuilds them all between passes.
#[rustfmt::skip]
pub const CHANGES: &[Row] = &[
    row("{{,Compressed,Copy}{Tex,Texture,MultiTex}Image*,{Tex,Texture}Storage*,{Tex,Texture,MultiTex}Buffer{,Range},Generate*Mipmap,TextureView}", "Texture, Storage", "defines levels"),
    row("{{,Compressed,Copy}{Tex,Texture,MultiTex}SubImage?D,{Clear,Invalidate}Tex{,Sub}Image,CopyImageSubData}", "Texture, Contents", "writes texels"),
    row("{Tex,Texture,MultiTex}Parameter*", "Texture, Settings", "sets a parameter"),
    row("{,Named}Buffer{Data,Storage}", "Buffer, Storage", "allocates"),
    row("{{,Named,Copy,CopyNamed,NamedCopy}BufferSubData,{Clear,ClearNamed,Invalidate}Buffer{,Sub}Data,{Map,Unmap}{,Named}Buffer{,Range},retakeMappedWrite,GetQueryBufferObject*}", "Buffer, Contents", "writes bytes"),
    row("{,Named}RenderbufferStorage*", "Renderbuffer, Storage", "allocates"),
    row("{LinkProgram,{Attach,Detach}{Shader,Object},BindAttribLocation,BindFragDataLocation*,TransformFeedbackVaryings,ProgramParameteri,ProgramBinary}", "Program, Storage", "links, or prepares a link"),
    row("{ShaderSource,CompileShader{,Include},ShaderBinary,SpecializeShader}", "Program, Storage", "changes a shader"),
    row("{,Named}ProgramString", "Assembly, Storage", "replaces the code"),
    row("NewList", "List, Storage", "replaces the list"),
];

/// Every row that matches holds.
#[rustfmt::skip]
pub const TRAITS: &[Row] = &[
    row("{{,Multi}DrawArrays*,{,Multi}Draw{,Range}Elements*,DrawTransformFeedback*}", "ReadsArrays", "its client arrays must be saved"),
    row("MultiDraw*", "ManyDraws", "its counts are arrays"),
    row("DrawTransformFeedback*", "DrawsFeedback", "only the GPU knows its count"),
    row("{Accum,Blit*Framebuffer,Read{,n}Pixels,CopyPixels,Copy{Tex,Texture,MultiTex}{,Sub}Image?D}", "ReadsTarget", "needs what the read framebuffer holds"),
    row("{Accum,Blit*Framebuffer}", "WritesTarget", "writes the draw framebuffer, and is no draw or clear"),
    row("{ClearNamedFramebuffer*,BlitNamedFramebuffer}", "NamesTarget", "works on a framebuffer that need not be bound"),
    row("*Framebuffer*", "Attaches", "names images without reading them"),
    row("{*Framebuffer*,BindImageTexture{,s},TransformFeedbackBuffer*}", "OpensToWrites", "later draws may write what it names"),
    row("BindBuffer*", "BindsBuffers", "its target says whether the GPU may write them"),
    row("Compressed*Image?D", "Compressed", "its texels may not be replaceable"),
    row("Map{,Named}Buffer{,Range}", "Maps", "the program gets a pointer"),
    row("FlushMapped*", "FlushesMap", "publishes a range of a mapping"),
];

/// Commands that run at once even while a display list is being compiled: section 21.4.1 of the OpenGL 4.6
/// compatibility profile. Queries, hints and deletions are among them already.
#[rustfmt::skip]
pub const UNLISTED: &[Row] = &[
    row("{NewList,EndList,FeedbackBuffer,SelectBuffer,RenderMode,Flush,Finish,PixelStore?,Read{,n}Pixels,Get*}", "", "list control and read-backs"),
    row("{*Pointer,*ClientState*,*ClientAttrib*,ClientActiveTexture,InterleavedArrays,*VertexAttribArray,*VertexArray*,PrimitiveRestartIndex}", "", "client and array state"),
    row("{VertexAttrib{,I,L}Format,VertexAttribBinding,VertexBindingDivisor,BindVertexBuffer{,s}}", "", "array state"),
    row("{Gen[A-Z]*,Create*,Generate*Mipmap,{Tex,Texture}Storage*,{Tex,Texture,MultiTex}Buffer*,TextureView,Invalidate*}", "", "object management"),
    row("{BindBuffer*,{,Named}Buffer*,*Copy*BufferSubData,{Map,Unmap,FlushMapped}{,Named}Buffer*,Clear{,Named}Buffer{,Sub}Data}", "", "buffer objects"),
    row("{Bind{Frame,Render}buffer,{,Named}{Frame,Render}buffer*,Blit*Framebuffer}", "", "framebuffer objects"),
    row("{{Attach,Detach}*,Bind{Attrib,FragData}Location*,CompileShader{,Include},NamedString,Shader{Source,Binary},SpecializeShader,LinkProgram,Program{Binary,Parameteri},TransformFeedbackVaryings,*FragmentShaderATI,*FragmentOp?,PassTexCoord,SampleMap}", "", "shaders and programs"),
    row("{FenceSync,ClientWaitSync}", "", "synchronisation"),
];

/// Over `Command.parameter`. In a rule, `{e}` is the element type, and `{name}` the position of that parameter.
#[rustfmt::skip]
pub const PARAMETERS: &[Row] = &[
    row("{*.srcName,*.dstName}", "ImageName", "a texture or a renderbuffer, by the target beside it"),
    row("BeginConditionalRender.id", "Object(Class::Query)", "the registry gives no class"),
    row("{BindProgramARB,NamedProgram*,GetNamedProgram*,IsProgramARB}.program", "Object(Class::Assembly)", "assembly programs have their own names"),
    row("DeleteProgramsARB.programs", "Objects(Class::Assembly, {n})", "assembly programs have their own names"),
    row("{Bind,Delete}FragmentShader.id", "Object(Class::AtiShader)", "the registry gives no class"),
    row("{,Program}Uniform{[1-4],Matrix}*.location", "Location", "differs between drivers"),
    row("{UniformBlockBinding.uniformBlockIndex,ShaderStorageBlockBinding.storageBlockIndex}", "BlockIndex", "differs between drivers"),
    row("{,Delete}NamedString.name", "Text(Some({namelen}))", "counted or terminated"),
    row("NamedString.string", "Text(Some({stringlen}))", "counted or terminated"),
    row("{ShaderSource.string,CompileShaderInclude.path}", "Texts({count}, Some({length}))", "counted strings"),
    row("{ShaderSource,CompileShaderInclude}.length", "Opaque", "the strings are stored whole"),
    row("{CreateShaderProgramv.strings,TransformFeedbackVaryings.varyings}", "Texts({count}, None)", "terminated strings"),
    row("{PushDebugGroup.message,DebugMessageInsert.buf,Object{,Ptr}Label.label,{Push,Insert}*Marker.marker,LabelObject.label}", "Text(Some({length}))", "counted or terminated"),
    row("{,Named}ProgramString.string", "Text(Some({len}))", "assembly source"),
    row("{*Pointer.pointer,InterleavedArrays.pointer}", "ArrayPointer", "its size is known only at a draw"),
    row("MultiDrawElements{,BaseVertex}.indices", "IndexLists", "pointers or offsets, one for each draw"),
    row("MultiDraw{Arrays,Elements,ElementsBaseVertex}.{first,count,basevertex}", "Data({e}, Size::PerDraw, Client)", "the count has several names"),
    row("Draw*Elements*.indices", "Data({e}, Size::Indices, Indices)", "may be a buffer offset"),
    row("*Draw{Arrays,Elements}Indirect*.indirect", "Data({e}, Size::Indirect, Indirect)", "may be a buffer offset"),
    row("Compressed*Image?D.{data,bits}", "Data({e}, Size::CompressedImage, Unpack)", "may be a buffer offset"),
    row("{{Tex,Texture,MultiTex}{,Sub}Image?D,DrawPixels}.pixels", "Data({e}, Size::Image, Unpack)", "depends on the unpack state"),
    row("{Bitmap.bitmap,PolygonStipple.mask}", "Data({e}, Size::Bitmap, Unpack)", "depends on the unpack state"),
    row("PixelMap*v.values", "Data({e}, Size::Count({mapsize}, 1), Unpack)", "may be a buffer offset"),
    row("{Read{,n}Pixels.{pixels,data},Get*Image.{pixels,img}}", "Output(Pack)", "may be a buffer offset"),
    row("{Get{,Named}BufferSubData.data,FeedbackBuffer.buffer,SelectBuffer.buffer}", "Output(Client)", "the driver writes there"),
    row("GetQueryObject*.params", "Output(QueryResult)", "may be a buffer offset"),
    row("{Clear{,Named}Buffer{,Sub}Data,ClearTex{,Sub}Image}.data", "Data({e}, Size::Texel, Client)", "one texel"),
    row("{ClearBuffer,ClearNamedFramebuffer}*v.value", "Data({e}, Size::ClearValue, Client)", "four numbers for a colour, else one"),
    row("CallLists.lists", "Data({e}, Size::ListNames, Client)", "depends on the type"),
    row("Map[12][df].points", "Data({e}, Size::ControlPoints, Client)", "depends on the target and strides"),
    row("{ViewportArrayv,ScissorArrayv,WindowRectangles}.{v,box}", "Data({e}, Size::Count({count}, 4), Client)", "the registry counts rectangles"),
    row("DepthRangeArray*v.v", "Data({e}, Size::Count({count}, 2), Client)", "the registry counts pairs"),
    row("NamedBuffer{,Sub}Data.data", "Data({e}, Size::Count({size}, 1), Client)", "the registry gives no plain length"),
    row("SpecializeShader.pConstant*", "Data({e}, Size::Count({numSpecializationConstants}, 1), Client)", "the registry gives no plain length"),
    row("{Fog,Light,LightModel,Material,*TexEnv,*TexGen,{Point,Patch,Sampler,Tex,Texture,MultiTex}Parameter{,I}}{f,i,ui,d,x}v.{param,params,values}", "Data({e}, Size::Parameter, Client)", "depends on pname"),
];
