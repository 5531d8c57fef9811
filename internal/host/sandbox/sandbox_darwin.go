package sandbox

const bytesReadable = 0x4004667f // FIONREAD
