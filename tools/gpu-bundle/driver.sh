# shellcheck shell=bash disable=SC2154 # run.sh sets `bundle` and `scratch`.
# Sets up the environment in which the bundle's programs find the machine's drivers, and NVRTC.

find_library() {
    local folder folders name rest
    IFS=: read -ra folders <<<"${LD_LIBRARY_PATH:-}"
    PATH=$PATH:/sbin ldconfig -p 2>/dev/null | while read -r name rest; do
        [[ $name == "$1" && $rest == *x86-64* ]] && echo "${rest##*=> }"
    done
    for folder in "${folders[@]}" /usr/local/nvidia/lib{64,} /run/nvidia/driver/usr/lib{64,/*-gnu} \
        /usr/lib/x86_64-linux-gnu{,/nvidia/current} /usr/lib64 /opt/rocm/lib; do
        compgen -G "$folder/$1*" | sort
    done
}

# Containers often have a driver's library, but not the ICD file that tells the loader about it.
register_driver() {
    local name=$1 path icd
    path=$(find_library "$name" | head -n 1)
    [ -n "$path" ] || return 0
    echo "Driver: $path"
    for icd in "$OCL_ICD_VENDORS"/*.icd; do
        [[ -f $icd && $(<"$icd") == *"${name%%.so*}"* ]] && rm "$icd"
    done
    echo "$path" >"$OCL_ICD_VENDORS/${name%%.so*}.icd"
    LD_LIBRARY_PATH+=:$(dirname "$path")
    if [[ $name == *nvidia* && -z $(find_library libnvidia-nvvm.so) ]]; then
        echo "There is no libnvidia-nvvm: kernel builds may fail with an empty log."
    fi
}

# Processes share compiled kernels through NVIDIA's cache on disk, which must hold them all.
enable_kernel_cache() {
    export CUDA_CACHE_DISABLE=0 CUDA_CACHE_MAXSIZE=4000000000
    [ -w "${HOME:-}" ] || export CUDA_CACHE_PATH=${CUDA_CACHE_PATH:-$scratch/kernels}
}

# The library looks for NVRTC under CUDA_HOME, and compute-sanitizer is often not on the PATH.
find_cuda_toolkit() {
    local nvcc
    if [ -z "${CUDA_HOME:-}" ] && nvcc=$(command -v nvcc); then
        CUDA_HOME=$(dirname "$(dirname "$(realpath "$nvcc")")")
        export CUDA_HOME
    fi
    PATH+=:${CUDA_HOME:-/usr/local/cuda}/bin
}

find_drivers() {
    export PATH=$bundle/bin:$PATH LD_LIBRARY_PATH=$bundle/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
    enable_kernel_cache
    find_cuda_toolkit
    if [ -n "${OCL_ICD_VENDORS:-}" ]; then
        echo "Drivers: as OCL_ICD_VENDORS says, $OCL_ICD_VENDORS"
        return
    fi
    export OCL_ICD_VENDORS=$scratch/vendors
    mkdir "$OCL_ICD_VENDORS"
    local icd
    for icd in /etc/OpenCL/vendors/*.icd; do
        [ -f "$icd" ] && cp "$icd" "$OCL_ICD_VENDORS" && echo "ICD file: $icd names $(cat "$icd")"
    done
    register_driver libnvidia-opencl.so
    register_driver libamdocl64.so
    [ -n "$(ls "$OCL_ICD_VENDORS")" ] || echo "No OpenCL driver was found."
}
