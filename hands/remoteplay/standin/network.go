package standin

import (
	"bytes"
	"math/rand/v2"
	"time"

	"oriel/hands/remoteplay/internal/takion"
)

// A network carries the stream to the client, as badly as the knobs say. Its link's lock guards it.
type network struct {
	*Console
	to        peer
	luck      *rand.Rand
	held      []byte   // a reordered datagram, which goes out behind the next one
	queue     [][]byte // the datagrams that a spike of lag is holding up
	bangsLost int
}

func newNetwork(c *Console, to peer) *network {
	return &network{Console: c, to: to, luck: rand.New(rand.NewPCG(c.config.Seed, 1))}
}

func (n *network) write(datagram []byte) error {
	if _, held := n.spikeAt(time.Now()); held {
		n.queue = append(n.queue, bytes.Clone(datagram))
		return nil
	}
	for _, late := range n.queue {
		_ = n.deliver(late) // if the socket has failed, the next line says so
	}
	n.queue = nil
	return n.deliver(datagram)
}

func (n *network) deliver(datagram []byte) error {
	k := n.knobsNow()
	// Before the keys exist, only BANG is long enough to hold a public key.
	if n.config.LoseBang && n.bangsLost == 0 && !takion.Signed(datagram) && len(datagram) > 100 {
		n.bangsLost++
		return nil
	}
	loss, reorder, duplicate := n.luck.Float64(), n.luck.Float64(), n.luck.Float64()
	if k.deadOutbound || loss < k.impairment.Loss {
		return nil
	}
	if n.held == nil && reorder < k.impairment.Reorder {
		n.held = bytes.Clone(datagram)
		return nil
	}
	err := n.to.write(datagram)
	if duplicate < k.impairment.Duplicate {
		err = n.to.write(datagram)
	}
	if n.held != nil {
		err, n.held = n.to.write(n.held), nil
	}
	return err
}
