// Package keys owns the stream's cryptography: key agreement, the key stream,
// the MAC and the key position.
package keys

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/binary"
	"math/bits"
	"slices"
)

// The two directions of a stream.
const (
	FromClient  = 2
	FromConsole = 3
)

// The two periods differ on purpose: that is what consoles use.
const (
	epochLength = 45000
	epochStride = 44910
)

// Keys protect one direction. They hold scratch space, so one goroutine at a time may use them.
type Keys struct {
	Key, IV, MACKey [16]byte

	block   cipher.Block
	epochs  [2]epoch // by parity, so that a late packet does not evict the current one
	scratch [16 * aes.BlockSize]byte
}

type epoch struct {
	number uint64
	gcm    cipher.AEAD
}

// Derive makes one direction's keys from the agreed secret.
func Derive(secret []byte, handshakeKey [16]byte, direction byte) *Keys {
	h := sign(secret, slices.Concat([]byte{1, direction, 0}, handshakeKey[:], []byte{1, 0}))
	k := &Keys{Key: [16]byte(h), IV: [16]byte(h[16:])}
	k.MACKey = fold(k.Key, k.IV)
	k.block, _ = aes.NewCipher(k.Key[:]) // fails only on a key of the wrong length
	return k
}

func fold(a, b [16]byte) (folded [16]byte) {
	sum := sha256.Sum256(append(a[:], b[:]...))
	subtle.XORBytes(folded[:], sum[:16], sum[16:])
	return folded
}

// putIV writes IV + n, as 128-bit little-endian numbers; cipher.NewCTR counts the other way.
func (k *Keys) putIV(dst []byte, n uint64) {
	low, carry := bits.Add64(binary.LittleEndian.Uint64(k.IV[:]), n, 0)
	binary.LittleEndian.PutUint64(dst, low)
	binary.LittleEndian.PutUint64(dst[8:], binary.LittleEndian.Uint64(k.IV[8:])+carry)
}

// XOR applies the key stream to data, from a byte offset on.
func (k *Keys) XOR(offset uint64, data []byte) {
	for len(data) > 0 {
		skip := int(offset % aes.BlockSize)
		end := min(skip+len(data), len(k.scratch))
		// All counters first: a block read straight after it was written in halves stalls the processor.
		for at := 0; at < end; at += aes.BlockSize {
			k.putIV(k.scratch[at:], (offset+uint64(at))/aes.BlockSize)
		}
		for at := 0; at < end; at += aes.BlockSize {
			k.block.Encrypt(k.scratch[at:], k.scratch[at:])
		}
		n := subtle.XORBytes(data, data, k.scratch[skip:end])
		data, offset = data[n:], offset+uint64(n)
	}
}

// Crypt encrypts or decrypts, in place, the payload of the packet at a key position.
func (k *Keys) Crypt(position uint64, payload []byte) { k.XOR(position+aes.BlockSize, payload) }

// EpochKey is the MAC key of an epoch.
func (k *Keys) EpochKey(number uint64) [16]byte {
	if number == 0 {
		return k.MACKey
	}
	var iv [16]byte
	k.putIV(iv[:], epochStride*number)
	return fold(k.MACKey, iv)
}

// MAC authenticates data at a key position.
func (k *Keys) MAC(position uint64, data []byte) uint32 {
	number := (max(position, 1) - 1) / epochLength
	e := &k.epochs[number%2]
	if e.gcm == nil || e.number != number {
		key := k.EpochKey(number)
		block, _ := aes.NewCipher(key[:])                           // the key has the right length
		e.gcm, _ = cipher.NewGCMWithNonceSize(block, aes.BlockSize) // fails only on a nonce size of 0
		e.number = number
	}
	nonce, tag := k.scratch[:aes.BlockSize], k.scratch[aes.BlockSize:aes.BlockSize]
	k.putIV(nonce, position/aes.BlockSize)
	return binary.BigEndian.Uint32(e.gcm.Seal(tag, nonce, nil, data))
}

// Widen returns the position with these low bits that is nearest to last, and not below zero.
func Widen(last uint64, low uint32) uint64 {
	step := int64(int32(low - uint32(last)))
	if step < 0 && uint64(-step) > last {
		return uint64(low)
	}
	return last + uint64(step)
}
