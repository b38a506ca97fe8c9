//! Tells a header that warpsim lacks from one that does not exist.

use crate::{Diagnostic, Span, problem};

/// How the names of well-known libraries' headers start.
const LIBRARIES: &str = "cublas cudnn cufft curand cusparse cusolver cutensor thrust/ cub/ cutlass/ cute/ cuda/ nv/ \
    npp nccl nvml nvrtc nvshmem nvToolsExt nvtx3/ cupti torch/ ATen/ c10/ Python.h pybind11/ opencv GL/ GLFW/ \
    cuda_gl_interop.h omp.h openacc.h mpi.h windows.h Windows.h conio.h \
    boost/ Eigen/ gsl/ gtest/ EGL/ GLES vulkan/ X11/ linux/ sys/ bzlib.h zlib.h";

/// Whole names from the C and C++ standards, POSIX and the CUDA toolkit. Bundled ones never get here.
const STANDARD: &str = "any atomic barrier charconv codecvt compare condition_variable coroutine \
    execution filesystem format forward_list future latch locale memory_resource mutex ranges regex \
    scoped_allocator semaphore shared_mutex source_location stop_token system_error typeindex \
    valarray variant version \
    cfenv clocale csetjmp csignal cuchar cwchar cwctype complex.h fenv.h locale.h setjmp.h \
    signal.h stdatomic.h tgmath.h threads.h uchar.h wchar.h wctype.h \
    arpa/inet.h alloca.h byteswap.h cxxabi.h dirent.h dlfcn.h endian.h err.h execinfo.h fcntl.h features.h \
    fnmatch.h glob.h libgen.h netdb.h netinet/in.h poll.h pthread.h pwd.h regex.h sched.h semaphore.h spawn.h \
    syslog.h termios.h values.h \
    emmintrin.h immintrin.h x86intrin.h xmmintrin.h \
    cuda_awbarrier.h cuda_fp4.h cuda_fp6.h cuda_occupancy.h \
    cuda_surface_types.h cuda_texture_types.h nvfunctional surface_types.h texture_types.h";

const SAMPLES: &str =
    "helper_cuda.h helper_functions.h helper_image.h helper_math.h helper_string.h helper_timer.h";

/// Whether a real toolchain, or a well-known library, has this header.
pub fn is_real(name: &str) -> bool {
    LIBRARIES.split(' ').any(|prefix| name.starts_with(prefix))
        || STANDARD.split(' ').any(|known| known == name)
}

pub fn explain(span: Span, name: &str) -> Box<Diagnostic> {
    if SAMPLES.split(' ').any(|known| known == name) {
        problem::missing_sample_header(span, name)
    } else {
        problem::missing_header(span, name)
    }
}
