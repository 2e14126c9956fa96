// Every function of the CUDA runtime, with what it does and costs. Both back ends use this table.
// Define those of these that you need, and then include it:
//
//   FREE(how, name)            It moves no data and starts no work.
//   COUNTED(how, name, arguments, cost)
//                              `cost` makes the call and accounts for it: see worker/account.hpp.
//   UNCOUNTED(how, name)       Its work has no account, so no task may call it. FREE by default.
//   FREE_FAMILY(pattern)       The emulator lacks these. They are as FREE,
//   UNCOUNTED_FAMILY(pattern)  or else as UNCOUNTED.
//
// `how` says how a program reaches the emulator's version:
//
//   SENT     The arguments go to the trusted process as they are.
//   WRAPPED  So they do, by way of a function in host/.
//   LOCAL    A function in host/ does it all, or sends something else.
//   LACKING  Only a card has it.
// clang-format off
#ifndef FREE
#define FREE(...)
#endif
#ifndef COUNTED
#define COUNTED(...)
#endif
#ifndef UNCOUNTED
#define UNCOUNTED FREE
#endif
#ifndef FREE_FAMILY
#define FREE_FAMILY(...)
#endif
#ifndef UNCOUNTED_FAMILY
#define UNCOUNTED_FAMILY(...)
#endif

// What nvcc's generated code calls.
FREE(WRAPPED, __cudaRegisterFatBinary)
FREE(LOCAL, __cudaRegisterFatBinaryEnd)
FREE(LOCAL, __cudaUnregisterFatBinary)
COUNTED(SENT, __cudaRegisterFunction, (image, handle, device_function, name, a, b, c, d, e, f), note_kernel(call, name, handle))
COUNTED(SENT, __cudaRegisterVar, (image, handle, address, name, external, bytes, constant, global), note_variable(call, name, {handle, bytes, constant != 0}))
FREE(SENT, __cudaRegisterManagedVar)
FREE(SENT, __cudaInitModule)
FREE(LOCAL, __cudaPushCallConfiguration)
FREE(LOCAL, __cudaPopCallConfiguration)
FREE(LOCAL, __cudaGetKernel)
FREE_FAMILY("__cudaRegister@(HostVar|UnifiedTable)")

// Launches.
COUNTED(LOCAL, __cudaLaunchKernel, (kernel, grid, block, values, shared, stream), launch(call, grid, block, shared))
COUNTED(LOCAL, cudaLaunchKernel, (kernel, grid, block, values, shared, stream), launch(call, grid, block, shared))
COUNTED(LOCAL, cudaLaunchCooperativeKernel, (kernel, grid, block, values, shared, stream), launch(call, grid, block, shared))
COUNTED(LOCAL, cudaLaunchKernelExC, (shape, kernel, values), launch(call, shape))
FREE(WRAPPED, cudaLaunchHostFunc)
FREE(WRAPPED, cudaStreamAddCallback)
FREE(SENT, cudaFuncGetAttributes)
FREE(SENT, cudaFuncSetAttribute)
FREE(SENT, cudaFuncSetCacheConfig)
FREE(SENT, cudaFuncSetSharedMemConfig)
FREE(SENT, cudaOccupancyAvailableDynamicSMemPerBlock)
FREE(SENT, cudaOccupancyMaxActiveBlocksPerMultiprocessor)
FREE(SENT, cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags)
FREE_FAMILY("cuda@(FuncGet@(Name|Param*)|Get@(FuncBySymbol|Kernel)|KernelSet*|Occupancy*Cluster*|SetDoubleFor*)")
UNCOUNTED_FAMILY("cuda@(Library*|LaunchCooperativeKernelMultiDevice|GetDriverEntryPoint*|GetExportTable)")
UNCOUNTED_FAMILY("__cudaGetProcAddress")

// Allocating and freeing.
COUNTED(SENT, cudaMalloc, (pointer, bytes), allocate(call, pointer, bytes))
COUNTED(SENT, cudaMallocAsync, (pointer, bytes, stream), allocate(call, pointer, bytes))
COUNTED(SENT, cudaMallocFromPoolAsync, (pointer, bytes, pool, stream), allocate(call, pointer, bytes))
COUNTED(SENT, cudaMallocPitch, (pointer, pitch, width, height), allocate(call, pointer, width * height))
COUNTED(SENT, cudaMalloc3D, (volume, extent), allocate(call, volume != nullptr ? &volume->ptr : nullptr, bytes_in(extent)))
COUNTED(SENT, cudaMallocManaged, (pointer, bytes, flags), allocate_for_both(call, pointer, bytes))
COUNTED(SENT, cudaMallocHost, (pointer, bytes), allocate_for_both(call, pointer, bytes))
COUNTED(SENT, cudaHostAlloc, (pointer, bytes, flags), allocate_for_both(call, pointer, bytes))
COUNTED(SENT, cudaHostRegister, (pointer, bytes, flags), pin(call, bytes))
FREE(SENT, cudaHostUnregister)
COUNTED(SENT, cudaFreeHost, (pointer), release(call, pointer))
COUNTED(SENT, cudaFree, (pointer), release(call, pointer))
COUNTED(SENT, cudaFreeAsync, (pointer, stream), release(call, pointer))
COUNTED(SENT, cudaMallocArray, (array, format, width, height, flags), allocate(call, reinterpret_cast<void**>(array), 0))
COUNTED(SENT, cudaMalloc3DArray, (array, format, extent, flags), allocate(call, reinterpret_cast<void**>(array), 0))
COUNTED(SENT, cudaFreeArray, (array), release(call, array))
FREE(SENT, cudaHostGetDevicePointer)
FREE(SENT, cudaPointerGetAttributes)
FREE(SENT, cudaMemGetInfo)
FREE(SENT, cudaMemAdvise)
FREE(SENT, cudaMemPrefetchAsync)  // the bytes were counted when they were allocated
FREE(SENT, cudaStreamAttachMemAsync)
FREE(SENT, cudaGetSymbolAddress)
FREE(SENT, cudaGetSymbolSize)
FREE(SENT, cudaDeviceGetDefaultMemPool)
FREE(SENT, cudaDeviceGetMemPool)
FREE(SENT, cudaMemPoolSetAttribute)
FREE(SENT, cudaMemPoolTrimTo)
FREE(SENT, cudaArrayGetInfo)
FREE(SENT, cudaGetChannelDesc)
FREE(SENT, cudaCreateTextureObject)
FREE(SENT, cudaCreateSurfaceObject)
FREE(SENT, cudaDestroyTextureObject)
FREE(SENT, cudaDestroySurfaceObject)
FREE(LOCAL, cudaCreateChannelDesc)
FREE_FAMILY("cuda@(HostGetFlags|Mem@(Pool*|?etMemPool|GetDefaultMemPool|RangeGet*|Discard*|Prefetch*|Advise_v2))")
FREE_FAMILY("cuda@(ArrayGet*|@(Create|Get)@(Texture|Surface)Object?*)")
UNCOUNTED_FAMILY("cuda*Mipmapped*")

// Copies and fills.
COUNTED(SENT, cudaMemcpy, (to, from, bytes, kind), copy(call, to, from, bytes, kind))
COUNTED(SENT, cudaMemcpyAsync, (to, from, bytes, kind, stream), copy(call, to, from, bytes, kind))
COUNTED(SENT, cudaMemcpyPeer, (to, to_device, from, from_device, bytes), copy(call, to, from, bytes))
COUNTED(SENT, cudaMemcpyPeerAsync, (to, to_device, from, from_device, bytes, stream), copy(call, to, from, bytes))
COUNTED(SENT, cudaMemcpy2D, (to, to_pitch, from, from_pitch, width, height, kind), copy(call, to, from, width * height, kind))
COUNTED(SENT, cudaMemcpy2DAsync, (to, to_pitch, from, from_pitch, width, height, kind, stream), copy(call, to, from, width * height, kind))
COUNTED(SENT, cudaMemcpy3D, (wanted), copy(call, wanted))
COUNTED(SENT, cudaMemcpy3DAsync, (wanted, stream), copy(call, wanted))
COUNTED(LACKING, cudaMemcpy3DPeer, (wanted), copy(call, wanted))
COUNTED(LACKING, cudaMemcpy3DPeerAsync, (wanted, stream), copy(call, wanted))
COUNTED(SENT, cudaMemcpyToSymbol, (symbol, from, bytes, offset, kind), copy(call, kOnDevice, from, bytes, kind))
COUNTED(SENT, cudaMemcpyToSymbolAsync, (symbol, from, bytes, offset, kind, stream), copy(call, kOnDevice, from, bytes, kind))
COUNTED(SENT, cudaMemcpyFromSymbol, (to, symbol, bytes, offset, kind), copy(call, to, kOnDevice, bytes, kind))
COUNTED(SENT, cudaMemcpyFromSymbolAsync, (to, symbol, bytes, offset, kind, stream), copy(call, to, kOnDevice, bytes, kind))
COUNTED(SENT, cudaMemcpyToArray, (to, x, y, from, bytes, kind), copy(call, kOnDevice, from, bytes, kind))
COUNTED(SENT, cudaMemcpyFromArray, (to, from, x, y, bytes, kind), copy(call, to, kOnDevice, bytes, kind))
COUNTED(SENT, cudaMemcpy2DToArray, (to, x, y, from, pitch, width, height, kind), copy(call, kOnDevice, from, width * height, kind))
COUNTED(SENT, cudaMemcpy2DToArrayAsync, (to, x, y, from, pitch, width, height, kind, stream), copy(call, kOnDevice, from, width * height, kind))
COUNTED(SENT, cudaMemcpy2DFromArray, (to, pitch, from, x, y, width, height, kind), copy(call, to, kOnDevice, width * height, kind))
COUNTED(SENT, cudaMemcpy2DFromArrayAsync, (to, pitch, from, x, y, width, height, kind, stream), copy(call, to, kOnDevice, width * height, kind))
COUNTED(SENT, cudaMemset, (to, value, bytes), fill(call, bytes))
COUNTED(SENT, cudaMemsetAsync, (to, value, bytes, stream), fill(call, bytes))
COUNTED(SENT, cudaMemset2D, (to, pitch, value, width, height), fill(call, width * height))
COUNTED(SENT, cudaMemset2DAsync, (to, pitch, value, width, height, stream), fill(call, width * height))
COUNTED(SENT, cudaMemset3D, (to, value, extent), fill(call, bytes_in(extent)))
COUNTED(SENT, cudaMemset3DAsync, (to, value, extent, stream), fill(call, bytes_in(extent)))
UNCOUNTED_FAMILY("cudaMemcpy@(*ArrayToArray|@(To|From)ArrayAsync|?(3D)@(Batch|WithAttributes)Async)")

// Streams and events.
FREE(SENT, cudaDeviceSynchronize)
FREE(SENT, cudaStreamSynchronize)
FREE(SENT, cudaEventSynchronize)
FREE(SENT, cudaStreamCreate)
COUNTED(SENT, cudaStreamCreateWithFlags, (stream, flags), create_stream(call, flags))
COUNTED(SENT, cudaStreamCreateWithPriority, (stream, flags, priority), create_stream(call, flags))
FREE(SENT, cudaStreamDestroy)
FREE(SENT, cudaStreamQuery)
FREE(SENT, cudaStreamWaitEvent)
FREE(SENT, cudaStreamGetFlags)
FREE(SENT, cudaStreamGetPriority)
FREE(SENT, cudaStreamSetAttribute)
FREE(SENT, cudaEventCreate)
FREE(SENT, cudaEventCreateWithFlags)
FREE(SENT, cudaEventDestroy)
FREE(SENT, cudaEventRecord)
FREE(SENT, cudaEventRecordWithFlags)
FREE(SENT, cudaEventQuery)
FREE(SENT, cudaEventElapsedTime)
FREE_FAMILY("cuda@(Stream@(CopyAttributes|Get@(Attribute|Dev*|Id))|EventElapsedTime_v2)")
UNCOUNTED_FAMILY("*_pt@(ds|sz)")

// Graphs. Their work is counted each time that they are launched.
COUNTED(SENT, cudaStreamBeginCapture, (stream, mode), begin_capture(call))
COUNTED(SENT, cudaStreamEndCapture, (stream, graph), end_capture(call, graph))
COUNTED(SENT, cudaGraphInstantiate, (ready, graph, flags), instantiate(call, ready, graph))
COUNTED(SENT, cudaGraphInstantiateWithFlags, (ready, graph, flags), instantiate(call, ready, graph))
COUNTED(LACKING, cudaGraphInstantiateWithParams, (ready, graph, options), instantiate(call, ready, graph))
COUNTED(SENT, cudaGraphExecUpdate, (ready, graph, outcome), instantiate(call, &ready, graph))
COUNTED(SENT, cudaGraphLaunch, (ready, stream), launch_graph(call, ready))
FREE(SENT, cudaStreamIsCapturing)
FREE(SENT, cudaGraphDestroy)
FREE(SENT, cudaGraphExecDestroy)
FREE(SENT, cudaGraphCreate)
FREE(SENT, cudaGraphUpload)
FREE(SENT, cudaGraphGetNodes)
FREE(SENT, cudaDeviceGetGraphMemAttribute)
FREE(SENT, cudaDeviceGraphMemTrim)
UNCOUNTED(SENT, cudaGraphAddChildGraphNode)
UNCOUNTED(SENT, cudaGraphAddDependencies)
UNCOUNTED(SENT, cudaGraphAddEmptyNode)
UNCOUNTED(SENT, cudaGraphAddEventRecordNode)
UNCOUNTED(SENT, cudaGraphAddEventWaitNode)
UNCOUNTED(SENT, cudaGraphAddHostNode)
UNCOUNTED(SENT, cudaGraphAddKernelNode)
UNCOUNTED(SENT, cudaGraphAddMemAllocNode)
UNCOUNTED(SENT, cudaGraphAddMemcpyNode)
UNCOUNTED(SENT, cudaGraphAddMemcpyNode1D)
UNCOUNTED(SENT, cudaGraphAddMemFreeNode)
UNCOUNTED(SENT, cudaGraphAddMemsetNode)
UNCOUNTED(SENT, cudaGraphClone)
UNCOUNTED(SENT, cudaGraphExecKernelNodeSetParams)
UNCOUNTED(SENT, cudaGraphKernelNodeSetParams)
#if CUDART_VERSION >= 13000
FREE(SENT, cudaStreamGetCaptureInfo)
UNCOUNTED(SENT, cudaGraphAddNode)
UNCOUNTED(SENT, cudaGraphConditionalHandleCreate)
UNCOUNTED(SENT, cudaStreamBeginCaptureToGraph)
UNCOUNTED(SENT, cudaStreamUpdateCaptureDependencies)
#endif
FREE_FAMILY("cuda@(Graph@(DebugDotPrint|*Get*|*UserObject)|UserObject*|StreamGetCaptureInfo*|ThreadExchangeStreamCaptureMode)")
UNCOUNTED_FAMILY("cuda@(Graph@(Add*|Remove*|*Set*|Clone|*InClone|DestroyNode|Conditional*|*CopyAttributes)|Stream@(BeginCaptureToGraph|UpdateCapture*))")

// The device, and errors.
FREE(SENT, cudaChooseDevice)
FREE(SENT, cudaGetDevice)
FREE(SENT, cudaGetDeviceCount)
FREE(SENT, cudaGetDeviceFlags)
FREE(SENT, cudaGetDeviceProperties)
FREE(SENT, cudaSetDevice)
FREE(SENT, cudaSetDeviceFlags)
FREE(SENT, cudaInitDevice)
FREE(SENT, cudaDeviceReset)
FREE(SENT, cudaDeviceGetAttribute)
FREE(SENT, cudaDeviceGetLimit)
FREE(SENT, cudaDeviceSetLimit)
FREE(SENT, cudaDeviceGetCacheConfig)
FREE(SENT, cudaDeviceSetCacheConfig)
FREE(SENT, cudaDeviceGetSharedMemConfig)
FREE(SENT, cudaDeviceSetSharedMemConfig)
FREE(SENT, cudaDeviceGetStreamPriorityRange)
FREE(SENT, cudaDeviceCanAccessPeer)
FREE(SENT, cudaDeviceGetP2PAttribute)
FREE(SENT, cudaDeviceEnablePeerAccess)
FREE(SENT, cudaDeviceDisablePeerAccess)
FREE(SENT, cudaCtxResetPersistingL2Cache)
FREE(SENT, cudaDriverGetVersion)
FREE(SENT, cudaRuntimeGetVersion)
FREE(WRAPPED, cudaGetLastError)
FREE(WRAPPED, cudaPeekAtLastError)
FREE(LOCAL, cudaGetErrorName)
FREE(LOCAL, cudaGetErrorString)
FREE(LOCAL, cudaProfilerStart)
FREE(LOCAL, cudaProfilerStop)
FREE(LOCAL, cudaThreadSynchronize)
FREE(LOCAL, cudaThreadExit)
FREE_FAMILY("cuda@(Device@(Flush*|Get*|*Graph*|*AsyncNotification|SetMemPool)|SetValidDevices|Logs*|Thread?et*|GetDeviceProperties)")
UNCOUNTED_FAMILY("cuda@(GreenCtx*|ExecutionCtx*|Dev?(Sm)Resource*)")
UNCOUNTED_FAMILY("cuda@(Ipc*|*External@(Memory|Semaphore)*|*EGL*|GL*|Graphics*|VDPAU*)")
// clang-format on

#undef FREE
#undef COUNTED
#undef UNCOUNTED
#undef FREE_FAMILY
#undef UNCOUNTED_FAMILY
