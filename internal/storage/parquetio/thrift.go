package parquetio

import (
	"encoding/binary"
	"errors"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/terrace/terrace/internal/pgerr"
)

const (
	maxThriftDepth = 32
	// maxThriftBytes limits the memory of decoded metadata. A column chunk is the
	// largest item of any list, and lists that lie deeper have small ones.
	maxThriftBytes = 256 << 20
	chunkBytes     = 512
	chunkDepth     = 3
	smallItemBytes = 32
)

var (
	protocol = new(thrift.CompactProtocol)

	errThriftSize = pgerr.New(pgerr.ProgramLimitExceeded, "Parquet file has too many row groups and columns")
)

// AppendFooter appends the end of a file: its metadata, their length and Magic.
func AppendFooter(dst []byte, meta *format.FileMetaData) ([]byte, error) {
	footer, err := thrift.Marshal(protocol, meta)
	if err != nil {
		return nil, pgerr.Internal("encoding a Parquet footer: %w", err)
	}
	return append(binary.LittleEndian.AppendUint32(append(dst, footer...), uint32(len(footer))), Magic...), nil
}

// FooterBytes returns about how much memory ParseFooter takes.
func FooterBytes(footer []byte) int {
	check := thriftCheck{in: protocol.NewReaderFromBytes(footer)}
	if check.value(thrift.STRUCT, 0) != nil {
		return 0 // It fails before it takes any.
	}
	return int(check.bytes)
}

// ParseFooter decodes a file's metadata.
func ParseFooter(footer []byte) (*format.FileMetaData, error) {
	meta := new(format.FileMetaData)
	_, err := decodeThrift(footer, meta)
	if err != nil && !errors.Is(err, errThriftSize) {
		return nil, Damaged("its footer is invalid: %w", err)
	}
	return meta, err
}

// MetadataBytes returns about how much memory the metadata of a file that is being written take.
func MetadataBytes(meta *format.FileMetaData) int {
	items := len(meta.Schema)
	for i := range meta.RowGroups {
		items += 1 + len(meta.RowGroups[i].Columns)
	}
	return items * chunkBytes
}

// decodeThrift decodes the struct that data starts with, and returns its length.
func decodeThrift[T format.FileMetaData | format.PageHeader](data []byte, into *T) (int, error) {
	check := thriftCheck{in: protocol.NewReaderFromBytes(data)}
	if err := check.value(thrift.STRUCT, 0); err != nil {
		return 0, err
	}
	size := check.in.BytesRead()
	return size, thrift.NewDecoder(protocol.NewReaderFromBytes(data[:size])).Decode(into)
}

// thriftCheck passes over a value before it is decoded, since the decoder would
// follow any nesting until the stack overflows, and turn a byte into hundreds.
type thriftCheck struct {
	in    thrift.Reader
	bytes int64
}

func (c *thriftCheck) value(t thrift.Type, depth int) (err error) {
	if depth > maxThriftDepth {
		return errors.New("it nests too deeply")
	}
	switch t {
	case thrift.TRUE, thrift.FALSE, thrift.I8:
		_, err = c.in.ReadInt8()
	case thrift.I16, thrift.I32, thrift.I64:
		_, err = c.in.ReadInt64()
	case thrift.DOUBLE:
		_, err = c.in.ReadFloat64()
	case thrift.BINARY:
		_, err = c.in.ReadBytes()
	case thrift.LIST:
		err = c.list(depth)
	case thrift.STRUCT:
		err = c.fields(depth)
	default:
		err = errors.New("it has a field of an unknown type")
	}
	return err
}

func (c *thriftCheck) list(depth int) error {
	list, err := c.in.ReadList()
	itemBytes := int64(smallItemBytes)
	if depth <= chunkDepth {
		itemBytes = chunkBytes
	}
	for i := int32(0); err == nil && i < list.Size; i++ {
		if c.bytes += itemBytes; c.bytes > maxThriftBytes {
			return errThriftSize
		}
		err = c.value(list.Type, depth+1)
	}
	return err
}

func (c *thriftCheck) fields(depth int) error {
	for {
		field, err := c.in.ReadField()
		if err != nil || field.Type == thrift.STOP {
			return err
		}
		// A boolean field's type is its value.
		if field.Type != thrift.TRUE && field.Type != thrift.FALSE {
			if err := c.value(field.Type, depth+1); err != nil {
				return err
			}
		}
	}
}
