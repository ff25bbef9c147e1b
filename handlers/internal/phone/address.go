package phone

import (
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/skip2/go-qrcode"
)

// homeRanges are the private networks, with the range that mesh VPNs use, and loopback.
var homeRanges = []netip.Prefix{
	netip.MustParsePrefix("192.168.0.0/16"), netip.MustParsePrefix("10.0.0.0/8"), netip.MustParsePrefix("172.16.0.0/12"),
	netip.MustParsePrefix("100.64.0.0/10"), netip.MustParsePrefix("127.0.0.0/8"),
}

func homeRange(a netip.Addr) int {
	return slices.IndexFunc(homeRanges, func(p netip.Prefix) bool { return p.Contains(a) })
}

func atHome(a netip.Addr) bool { return homeRange(a) >= 0 }

// virtual matches the interfaces of containers, virtual machines and VPNs, which a phone seldom reaches.
var virtual = regexp.MustCompile(`^(docker|br-|veth|virbr|vmnet|vboxnet|bridge|lx[cd]|podman|cni|u?tun|tap|wg|tailscale|zt)`)

// Addresses lists where another device may reach a listener, the likeliest first. It reads them
// afresh, since a laptop's addresses change.
func Addresses(at *net.TCPAddr) []netip.Addr {
	if !at.IP.IsUnspecified() {
		return []netip.Addr{addressOf(at)}
	}
	var physical, others []netip.Addr
	interfaces, _ := net.Interfaces() // on a failure there are none
	for _, i := range interfaces {
		own, _ := i.Addrs()
		for _, a := range own {
			prefix, _ := netip.ParsePrefix(a.String())
			switch address := prefix.Addr(); {
			case i.Flags&net.FlagRunning == 0 || !atHome(address) || address.IsLoopback():
			case virtual.MatchString(i.Name):
				others = append(others, address)
			default:
				physical = append(physical, address)
			}
		}
	}
	slices.SortStableFunc(physical, func(a, b netip.Addr) int { return homeRange(a) - homeRange(b) })
	return append(physical, others...)
}

// A Code is a QR code with its quiet border, as an SVG path on a square of Size.
type Code struct {
	Size int
	Path string
}

// NewCode draws an address.
func NewCode(address string) (Code, error) {
	code, err := qrcode.New(address, qrcode.Medium)
	if err != nil {
		return Code{}, err
	}
	var path strings.Builder
	rows := code.Bitmap()
	for y, row := range rows {
		for x, dark := range row {
			if dark {
				fmt.Fprintf(&path, "M%d %dh1v1h-1z", x, y)
			}
		}
	}
	return Code{len(rows), path.String()}, nil
}
