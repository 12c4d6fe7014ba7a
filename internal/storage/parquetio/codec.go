package parquetio

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"github.com/terrace/terrace/internal/pgerr"
)

var (
	compressor = sync.OnceValues(func() (*zstd.Encoder, error) {
		return zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false), zstd.WithZeroFrames(true))
	})
	decompressor = sync.OnceValues(func() (*zstd.Decoder, error) {
		return zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true))
	})

	errSize = errors.New("its size is wrong")
)

// decompress fills dst exactly, and may write up to its capacity.
func decompress(codec format.CompressionCodec, dst, src []byte) error {
	expand, ok := codecs[codec]
	if !ok {
		return pgerr.Unsupported("Parquet's compression " + codec.String())
	}
	// Some writers store nothing for an empty page, whatever the codec.
	if len(dst) == 0 {
		return nil
	}
	n, err := expand(dst, src)
	if err == nil && n != len(dst) {
		err = errSize
	}
	if err != nil {
		return Damaged("a page cannot be decompressed: %w", err)
	}
	return nil
}

// codecs return how many bytes src stands for, and never allocate that many.
var codecs = map[format.CompressionCodec]func(dst, src []byte) (int, error){
	format.Snappy: expandSnappy,
	format.Gzip:   expandGzip,
	format.Brotli: func(dst, src []byte) (int, error) { return readAll(dst, brotli.NewReader(bytes.NewReader(src))) },
	format.Zstd:   expandZstd,
	format.Lz4Raw: func(dst, src []byte) (int, error) { return lz4.UncompressBlock(src, dst) },
	format.Lz4:    expandHadoop,
}

func expandSnappy(dst, src []byte) (int, error) {
	n, err := s2.DecodedLen(src)
	if err == nil && n == len(dst) {
		_, err = s2.Decode(dst, src)
	}
	return n, err
}

func expandGzip(dst, src []byte) (int, error) {
	r, err := gzip.NewReader(bytes.NewReader(src))
	if err != nil {
		return 0, err
	}
	return readAll(dst, r)
}

// readAll reads to the end, where a stream checks its sum, or one byte past dst.
func readAll(dst []byte, r io.Reader) (int, error) {
	n, err := io.ReadFull(r, dst)
	if err != nil {
		return n, err
	}
	more, err := io.Copy(io.Discard, io.LimitReader(r, 1))
	return n + int(more), err
}

func expandZstd(dst, src []byte) (int, error) {
	decoder, err := decompressor()
	if err != nil {
		return 0, err
	}
	out, err := decoder.DecodeAll(src, dst[:0])
	// The decoder moves to a buffer of its own if it wants more slack.
	if err == nil && len(out) > 0 && &out[0] != &dst[0] {
		copy(dst, out)
	}
	return len(out), err
}

// expandHadoop reads the codec LZ4, under which Hadoop writes blocks that each
// follow their two sizes, and other writers one bare block.
func expandHadoop(dst, src []byte) (int, error) {
	const headerBytes = 8
	n := 0
	for rest := src; len(rest) >= headerBytes; {
		block, after, ok := cut(rest[headerBytes:], int(binary.BigEndian.Uint32(rest[4:])))
		size, err := lz4.UncompressBlock(block, dst[n:])
		if !ok || err != nil || size != int(binary.BigEndian.Uint32(rest)) {
			break
		}
		if n, rest = n+size, after; len(rest) == 0 {
			return n, nil
		}
	}
	return lz4.UncompressBlock(src, dst)
}
