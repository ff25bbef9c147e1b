package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxLine is past the door's limit, so that the door is the one to refuse a large call.
const maxLine = 4 << 20

// lines is JSON-RPC with one message, or one batch, a line. A line that is
// neither gets an error and ends nothing, which is why the SDK's own reader is not used.
type lines struct {
	in       io.ReadCloser
	messages chan jsonrpc.Message // This is closed at the end of the input.
	err      error                // This says why the input ended.
	closed   chan struct{}
	close    sync.Once

	mu      sync.Mutex
	out     io.Writer
	batches map[jsonrpc.ID]*batch
}

// A batch gathers the answers that go out together.
type batch struct {
	awaited int
	answers [][]byte
}

func newLines(in io.ReadCloser, out io.Writer) *lines {
	l := &lines{in: in, out: out, messages: make(chan jsonrpc.Message), closed: make(chan struct{}), batches: map[jsonrpc.ID]*batch{}}
	go l.read() // Nobody can wait for it, since closing stdin does not end a read.
	return l
}

func (l *lines) read() {
	defer close(l.messages)
	in := bufio.NewReader(transform.NewReader(l.in, unicode.BOMOverride(transform.Nop)))
	for l.err == nil {
		var line []byte
		line, l.err = readLine(in)
		for _, message := range l.decode(line) {
			select {
			case l.messages <- message:
			case <-l.closed:
				l.err = io.EOF
				return
			}
		}
	}
}

// readLine stops keeping a line once it is too long, and skips the rest of it.
func readLine(in *bufio.Reader) (line []byte, _ error) {
	for {
		part, err := in.ReadSlice('\n')
		if len(line) <= maxLine {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

func (l *lines) decode(line []byte) []jsonrpc.Message {
	tooLong := len(line) > maxLine
	line = bytes.Trim(line, "\ufeff \t\r\n")
	var items []json.RawMessage
	switch {
	case tooLong:
		l.refuse(failed(nil, jsonrpc.CodeInvalidRequest, "a message takes at most 4 MiB"))
	case len(line) == 0:
	case !json.Valid(line):
		l.refuse(failed(nil, jsonrpc.CodeParseError, "that line is not JSON; send one whole message a line"))
	case line[0] == '[' && json.Unmarshal(line, &items) == nil && len(items) > 0:
		return l.decodeBatch(items)
	default:
		message, err := jsonrpc.DecodeMessage(line)
		if err == nil {
			return []jsonrpc.Message{message}
		}
		l.refuse(invalid(line))
	}
	return nil
}

func (l *lines) decodeBatch(items []json.RawMessage) (messages []jsonrpc.Message) {
	l.mu.Lock()
	defer l.mu.Unlock()
	b := &batch{}
	for _, item := range items {
		message, err := jsonrpc.DecodeMessage(item)
		request, _ := message.(*jsonrpc.Request)
		switch {
		case err != nil, request != nil && l.batches[request.ID] != nil:
			b.answers = append(b.answers, invalid(item))
			continue
		case request != nil && request.IsCall():
			l.batches[request.ID] = b
			b.awaited++
		}
		messages = append(messages, message)
	}
	_ = l.writeBatch(b) // The next answer meets a broken output too, and ends the server.
	return messages
}

// invalid answers JSON that is no message, under its id if it has one.
func invalid(text []byte) []byte {
	var sent struct{ ID any }
	_ = json.Unmarshal(text, &sent) // Anything but an object has no id.
	if _, err := jsonrpc.MakeID(sent.ID); err != nil {
		sent.ID = nil
	}
	return failed(sent.ID, jsonrpc.CodeInvalidRequest, "that is not a JSON-RPC 2.0 message")
}

// failed is written by hand, since the SDK leaves out an id that is null.
func failed(id any, code int64, message string) []byte {
	text, _ := json.Marshal(struct { // These always encode.
		Version string        `json:"jsonrpc"`
		ID      any           `json:"id"`
		Error   jsonrpc.Error `json:"error"`
	}{"2.0", id, jsonrpc.Error{Code: code, Message: message}})
	return text
}

func (l *lines) refuse(answer []byte) {
	slog.Warn("a line was refused", "answer", string(answer))
	_ = l.write(jsonrpc.ID{}, answer) // The next answer meets a broken output too, and ends the server.
}

// write sends a message, which settles the request with that id, if any. With no text, that gets no answer.
func (l *lines) write(id jsonrpc.ID, text []byte) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	b := l.batches[id]
	if b == nil {
		return l.writeLine(text)
	}
	delete(l.batches, id)
	b.awaited--
	if text != nil {
		b.answers = append(b.answers, text)
	}
	return l.writeBatch(b)
}

func (l *lines) writeBatch(b *batch) error {
	if b.awaited > 0 || len(b.answers) == 0 {
		return nil
	}
	return l.writeLine(slices.Concat([]byte("["), bytes.Join(b.answers, []byte(",")), []byte("]")))
}

func (l *lines) writeLine(text []byte) error {
	if text == nil {
		return nil
	}
	_, err := l.out.Write(append(text, '\n'))
	return err
}

func (l *lines) Close() (err error) {
	l.close.Do(func() {
		close(l.closed)
		err = l.in.Close()
	})
	return err
}
