# The steps of AES, on 128 bits whose lowest byte is the first.
meanings: 1
machine: generic

define:
  # SubBytes with ShiftRows, and their inverse.
  "aessubstitute(x)": lookedup(aesbox, lanes(16, i, lane(x, 8, (5 * i) & 15)))
  "aesunsubstitute(x)": lookedup(aesunbox, lanes(16, i, lane(x, 8, (13 * i) & 15)))
  "lookedup(table, x)": lanes(16, i, lane(table, 8, lane(x, 8, i)))
  # MixColumns, and its inverse.
  "aesmix(x)": twice(x ^ rolled(x, 8)) ^ rolled(x, 8) ^ rolled(x, 16) ^ rolled(x, 24)
  "aesunmix(x)": aesmix(x ^ twice(twice(x ^ rolled(x, 16))))
  "rolled(x, n)": lanes(4, i, zext(repeat(lane(x, 32, i), 2) >> n, 32))
  # Each byte, times 2 in the cipher's field.
  "twice(x)": lanes(width(x) >> 6, i, (lane(x, 64, i) & 0x7f7f7f7f7f7f7f7f) << 1 ^ (lane(x, 64, i) >> 7 & 0x0101010101010101) * 0x1b)
  aesbox: >-
    concat(0x16bb54b00f2d9941, 0x6842e6bf0d89a18c, 0xdf2855cee9871e9b, 0x948ed9691198f8e1,
    0x9e1dc186b9573561, 0x0ef6034866b53e70, 0x8a8bbd4b1f74dde8, 0xc6b4a61c2e2578ba,
    0x08ae7a65eaf4566c, 0xa94ed58d6d37c8e7, 0x79e4959162acd3c2, 0x5c2406490a3a32e0,
    0xdb0b5ede14b8ee46, 0x88902a22dc4f8160, 0x73195d643d7ea7c4, 0x1744975fec130ccd,
    0xd2f3ff1021dab6bc, 0xf5389d928f40a351, 0xa89f3c507f02f945, 0x85334d43fbaaefd0,
    0xcf584c4a39becb6a, 0x5bb1fc20ed00d153, 0x842fe329b3d63b52, 0xa05a6e1b1a2c8309,
    0x75b227ebe2801207, 0x9a059618c323c704, 0x1531d871f1e5a534, 0xccf73f362693fdb7,
    0xc072a49cafa2d4ad, 0xf04759fa7dc982ca, 0x76abd7fe2b670130, 0xc56f6bf27b777c63)
  aesunbox: >-
    concat(0x7d0c2155631469e1, 0x26d677ba7e042b17, 0x619953833cbbebc8, 0xb0f52aae4d3be0a0,
    0xef9cc9939f7ae52d, 0x0d4ab519a97f5160, 0x5fec8027591012b1, 0x31c7078833a8dd1f,
    0xf45acd78fec0db9a, 0x2079d2c64b3e56fc, 0x1bbe18aa0e62b76f, 0x89c5291d711af147,
    0x6edf751ce837f9e2, 0x8535ade72274ac96, 0x73e6b4f0cecff297, 0xeadc674f4111913a,
    0x6b8a130103bdafc1, 0x020f3fca8f1e2cd0, 0x0645b3b80558e4f7, 0x0ad3bc8c00abd890,
    0x849d8da75746155e, 0xdab9edfd5048706c, 0x92b6655dcc5ca4d4, 0x1698688664f6f872,
    0x25d18b6d49a25b76, 0xb224d92866a12e08, 0x4ec3fa420b954cee, 0x3d23c2a632947b54,
    0xcbe9dec444438e34, 0x87ff2f9b8239e37c, 0xfbd7f3819ea340bf, 0x38a53630d56a0952)
