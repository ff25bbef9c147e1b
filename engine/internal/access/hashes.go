package access

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"runtime/debug"
	"strings"
	"sync"

	"golang.org/x/crypto/argon2"
)

// These are OWASP's first choice of argon2id parameters where memory is small.
const (
	memoryKiB = 19 * 1024
	passes    = 2
	keyLength = 32
	header    = "$argon2id$v=19$m=%d,t=%d,p=1"
)

// hashing lets one hash run at a time, so that a burst of guesses costs no more memory than one.
var hashing sync.Mutex

func derive(pin string, salt []byte, memory, time uint32) []byte {
	hashing.Lock()
	defer hashing.Unlock()
	defer debug.FreeOSMemory() // the hash needs more than the rest of the engine together
	return argon2.IDKey([]byte(pin), salt, time, memory, 1, keyLength)
}

// hashPIN returns the PIN's argon2id hash in the PHC string format.
func hashPIN(pin string) string {
	salt := []byte(rand.Text())
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf(header+"$%s$%s", memoryKiB, passes, encode(salt), encode(derive(pin, salt, memoryKiB, passes)))
}

// matchPIN reports whether hash was made from pin.
func matchPIN(hash, pin string) bool {
	parts := strings.Split(hash, "$")
	var memory, time uint32
	if _, err := fmt.Sscanf(hash, header, &memory, &time); err != nil || len(parts) != 6 {
		return false
	}
	salt, saltErr := base64.RawStdEncoding.DecodeString(parts[4])
	want, keyErr := base64.RawStdEncoding.DecodeString(parts[5])
	return saltErr == nil && keyErr == nil && subtle.ConstantTimeCompare(derive(pin, salt, memory, time), want) == 1
}

// HashKey is for long random keys and tokens, which need no slow hash.
func HashKey(key string) string {
	sum := sha256.Sum256([]byte(key))
	return hex.EncodeToString(sum[:])
}
