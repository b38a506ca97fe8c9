// #pragma pack and the packed attribute.
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>

#pragma pack(push, 1)
struct FileHeader { uint16_t type; uint32_t size; uint8_t low : 4, high : 4; double scale; };
#pragma pack(push, 2)
struct Wider { char tag; int value; alignas(8) char last; };
template <class T> struct Tagged { char tag; T value; };
#pragma pack(pop)
struct Extended : Wider { char more; long total; };
#pragma pack(pop)
struct Plain { char tag; int value; FileHeader header; };
struct OneField { char tag; int value __attribute__((packed)); short after; };

int main() {
    printf("%zu %zu %zu %zu\n", sizeof(FileHeader), offsetof(FileHeader, scale), alignof(FileHeader), sizeof(Tagged<double>));
    printf("%zu %zu %zu %zu %zu\n", sizeof(Wider), offsetof(Wider, last), sizeof(Extended), sizeof(Plain), sizeof(OneField));
    const unsigned char bytes[sizeof(FileHeader)] = {'B', 'M', 1, 2, 0, 0, 0x21};
    FileHeader headers[2];
    memcpy(&headers[1], bytes, sizeof bytes);
    headers[1].scale += 0.5;
    printf("%x %u %d %g\n", headers[1].type, headers[1].size, headers[1].high, headers[1].scale);
}
