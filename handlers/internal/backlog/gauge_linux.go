package backlog

import (
	"encoding/binary"
	"net/netip"

	"golang.org/x/sys/unix"
)

func sendState(fd int) (queued, window int) {
	info, err := unix.GetsockoptTCPInfo(fd, unix.IPPROTO_TCP, unix.TCP_INFO)
	if err != nil {
		return 0, 0
	}
	queued, _ = unix.IoctlGetInt(fd, unix.SIOCOUTQ) // zero on failure
	return queued, int(info.Snd_wnd)
}

// These are the messages of sock_diag(7).
type (
	socketID struct {
		Port, PeerPort       [2]byte
		Address, PeerAddress [16]byte
		Interface            uint32
		Cookie               uint64
	}
	diagRequest struct {
		Header           unix.NlMsghdr
		Family, Protocol uint8
		_                [6]byte
		ID               socketID
	}
	diagAnswer struct {
		Header        unix.NlMsghdr
		Family, State uint8
		_             [2]byte
		ID            socketID
		_, Unread     uint32
	}
)

// heldBy asks how much the socket at reader has not read from writer. Linux's window
// does not tell: it stays wide while small packets gather behind it.
func heldBy(reader, writer netip.AddrPort) (held int, found bool) {
	const anyCookie, established = 1<<64 - 1, 1
	request := diagRequest{Family: unix.AF_INET6, Protocol: unix.IPPROTO_TCP, ID: socketID{Cookie: anyCookie}}
	request.Header = unix.NlMsghdr{Len: uint32(binary.Size(request)), Type: unix.SOCK_DIAG_BY_FAMILY, Flags: unix.NLM_F_REQUEST}
	if reader.Addr().Is4() {
		request.Family = unix.AF_INET
	}
	binary.BigEndian.PutUint16(request.ID.Port[:], reader.Port())
	binary.BigEndian.PutUint16(request.ID.PeerPort[:], writer.Port())
	copy(request.ID.Address[:], reader.Addr().AsSlice())
	copy(request.ID.PeerAddress[:], writer.Addr().AsSlice())

	fd, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return 0, false
	}
	defer unix.Close(fd)
	message, _ := binary.Append(nil, binary.NativeEndian, request) // numbers always encode
	if _, err := unix.Write(fd, message); err != nil {
		return 0, false
	}
	var answer diagAnswer
	message = make([]byte, binary.Size(answer))
	if _, err := unix.Read(fd, message); err != nil { // the kernel answers during the write
		return 0, false
	}
	_, err = binary.Decode(message, binary.NativeEndian, &answer)
	if err != nil || answer.Header.Type != unix.SOCK_DIAG_BY_FAMILY || answer.State != established {
		return 0, false
	}
	return int(answer.Unread), true
}
