package lsp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/mirrun/mirrun/internal/base/textfile"
)

const maxMessage = textfile.MaxSize

// A stream frames messages. The library's own ends the connection at the first bad
// one; this answers it with an error and reads on.
type stream struct {
	in *bufio.Reader

	writing sync.Mutex
	out     io.Writer
}

func (s *stream) ReadObject(message any) error {
	for {
		size, err := s.readHeader()
		if err != nil {
			return err
		}
		var body bytes.Buffer
		var sink io.Writer = &body
		if size > maxMessage {
			sink = io.Discard
		}
		if _, err := io.CopyN(sink, s.in, size); err != nil {
			return err
		}
		fault := jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest}
		if size > maxMessage {
			fault.Message = fmt.Sprintf("the message is larger than the limit of %d MiB", maxMessage>>20)
		} else if err := json.Unmarshal(body.Bytes(), message); err == nil {
			return nil
		} else if fault.Message = err.Error(); !json.Valid(body.Bytes()) {
			fault.Code = jsonrpc2.CodeParseError
		}
		if err := s.WriteObject(map[string]any{"jsonrpc": "2.0", "id": nil, "error": fault}); err != nil {
			return err
		}
	}
}

// readHeader returns the size of the next body. It passes over what is no header, such
// as the rest of a body whose size was understated.
func (s *stream) readHeader() (size int64, err error) {
	const field = "content-length:"
	for size = -1; ; {
		raw, err := s.in.ReadSlice('\n')
		if err != nil && err != bufio.ErrBufferFull {
			return 0, err
		}
		line := strings.ToLower(strings.TrimSpace(string(raw)))
		if line == "" && size >= 0 {
			return size, nil
		} else if at := strings.LastIndex(line, field); at >= 0 {
			if size, err = strconv.ParseInt(strings.TrimSpace(line[at+len(field):]), 10, 64); err != nil {
				size = -1
			}
		}
	}
}

func (s *stream) WriteObject(message any) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	return jsonrpc2.VSCodeObjectCodec{}.WriteObject(s.out, message)
}

func (s *stream) Close() error { return nil }
