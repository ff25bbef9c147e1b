package remoteplay

import (
	"context"
	"encoding/base64"
	"encoding/binary"
	"net"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

var (
	digits        = regexp.MustCompile(`^[0-9]+$`)
	groupedDigits = regexp.MustCompile(`^[0-9]+([,._\p{Pd}−][0-9]+)+$`)
	hexAccount    = regexp.MustCompile(`^(?i)(0x)?[0-9a-f]{16}$`)
	nameLike      = regexp.MustCompile(`^([A-Za-z][a-z]{2,}[-_]?)+[0-9]*$`)
	dottedNumber  = regexp.MustCompile(`^[0-9.]+$`)
	leadingZeros  = regexp.MustCompile(`\b0+([0-9])`)
	hostName      = regexp.MustCompile(`^[a-z0-9_][a-z0-9_.-]{0,252}$`)

	everyone = netip.AddrFrom4([4]byte{255, 255, 255, 255})
)

// tidy turns full-width letters into plain ones, and drops spaces, invisible marks, quotes and the
// given classes.
func tidy(typed string, drop ...*unicode.RangeTable) string {
	drop = append(drop, unicode.White_Space, unicode.Cf, unicode.Quotation_Mark)
	return strings.Map(func(r rune) rune {
		if unicode.In(r, drop...) {
			return -1
		}
		return r
	}, norm.NFKC.String(typed))
}

// typedDigits reads a code of an exact length, in groups or not.
func typedDigits(typed string, length int) (string, bool) {
	code := tidy(typed, unicode.Dash)
	return code, len(code) == length && digits.MatchString(code)
}

func parsePIN(typed string) (uint32, error) {
	code, ok := typedDigits(typed, 8)
	if !ok {
		return 0, fail(codeBadArgs, "The PIN is the 8 digits that the console shows under Link Device (on a PS4, Add Device), with any zeros in front.")
	}
	pin, _ := strconv.ParseUint(code, 10, 32)
	return uint32(pin), nil
}

func parseAccount(typed string) (uint64, error) {
	const forms = "Give the account id as a decimal number of about 19 digits, or as 12 characters of base64 ending in =."
	text := tidy(typed)
	decimal := strings.Contains(text, ",") // Nobody writes hex with commas.
	if groupedDigits.MatchString(text) {
		text = tidy(text, unicode.Punct, unicode.Dash)
	}
	raw, isBase64 := accountBytes(text)
	switch {
	case text == "":
		return 0, fail(codeBadArgs, "The account id is missing. %s", forms)
	case isBase64:
		return binary.LittleEndian.Uint64(raw), nil
	case hexAccount.MatchString(text) && digits.MatchString(text) && !decimal:
		return 0, fail(codeBadArgs, "An account id of 16 digits could be decimal or hex. Give it as 12 characters of base64 ending in =.")
	case hexAccount.MatchString(text) && !decimal:
		return 0, fail(codeBadArgs, "That account id is in hex, which circulates in both byte orders, so Oriel cannot tell which is meant. %s", forms)
	case !digits.MatchString(text):
		return 0, fail(codeBadArgs, "That looks like an online name or an email address, not the account id. %s", forms)
	case len(text) <= 8:
		return 0, fail(codeBadArgs, "That number is too short for an account id; it may be the PIN. %s", forms)
	}
	account, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return 0, fail(codeBadArgs, "That number is too long for an account id. %s", forms)
	}
	return account, nil
}

// accountBytes reads base64, with or without its =. Without, an online name of 11 characters can have
// the same form. Sony's ids are random, so text that reads as a name is taken for one.
func accountBytes(text string) (raw []byte, ok bool) {
	bare, padded := strings.CutSuffix(text, "=")
	if !padded && (digits.MatchString(bare) || nameLike.MatchString(bare)) {
		return nil, false
	}
	raw, err := base64.RawStdEncoding.Strict().DecodeString(strings.NewReplacer("-", "+", "_", "/").Replace(bare))
	return raw, err == nil && len(raw) == 8
}

// resolve reads one console's IPv4 address or host name.
func resolve(ctx context.Context, typed string) (netip.Addr, error) {
	host := strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(tidy(typed)), "http://"), "/")
	if dottedNumber.MatchString(host) || !hostName.MatchString(host) {
		addr, err := netip.ParseAddr(leadingZeros.ReplaceAllString(host, "$1"))
		if err != nil || !addr.Is4() || addr.IsUnspecified() || addr.IsMulticast() || addr == everyone {
			return addr, fail(codeBadArgs, "Give the console's IPv4 address, such as 192.168.1.20, or its host name, with no port. "+
				"The console shows its address under Settings, Network, View Connection Status.")
		}
		return addr, nil
	}
	ctx, cancel := context.WithTimeout(ctx, answerLimit)
	defer cancel()
	addrs, err := net.DefaultResolver.LookupNetIP(ctx, "ip4", host)
	if err != nil {
		return netip.Addr{}, fail(codeUnreachable, "No address was found for the name %s. Check its spelling, or give the console's IPv4 address.", host)
	}
	return addrs[0].Unmap(), nil
}
