package standin

import (
	"net"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func spiky(seed uint64) *Console {
	return &Console{started: time.Now(), config: Config{Lag: 130 * time.Millisecond, LagSpike: 265 * time.Millisecond, Seed: seed}}
}

func TestTheLagRisesToItsSpikeAndNoFurther(t *testing.T) {
	lags := func(c *Console) (lags []time.Duration) {
		for ms := range 20_000 {
			pressed := c.started.Add(time.Duration(ms) * time.Millisecond)
			delay, _ := c.spikeAt(pressed)
			shown := pressed.Add(delay + c.config.Lag)
			for _, held := c.spikeAt(shown); held; _, held = c.spikeAt(shown) {
				shown = shown.Add(time.Millisecond)
			}
			lags = append(lags, shown.Sub(pressed))
		}
		return lags
	}
	one := lags(spiky(1))
	if !slices.Equal(one, lags(spiky(1))) || slices.Equal(one, lags(spiky(2))) {
		t.Error("the spikes do not follow the seed")
	}
	slices.Sort(one)
	if median, p95, worst := one[10_000], one[19_000], one[19_999]; median.Milliseconds() != 130 || p95 != worst || worst.Milliseconds() != 265 {
		t.Errorf("the median is %v, the 95th percentile %v and the worst %v", median, p95, worst)
	}
}

func TestAStalledStreamCatchesUpInOrder(t *testing.T) {
	socket, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer socket.Close()
	var sent byte
	synctest.Test(t, func(t *testing.T) {
		n := newNetwork(spiky(1), peer{socket, socket.LocalAddr().(*net.UDPAddr).AddrPort()})
		for stalled := false; !stalled || len(n.queue) > 0; sent++ {
			if err := n.write([]byte{sent}); err != nil || sent == 200 {
				t.Fatalf("no stall came and went (%v)", err)
			}
			stalled = stalled || len(n.queue) > 1
			time.Sleep(40 * time.Millisecond)
		}
	})
	_ = socket.SetReadDeadline(time.Now().Add(time.Minute))
	for want := range sent {
		got := make([]byte, 1)
		if _, err := socket.Read(got); err != nil || got[0] != want {
			t.Fatalf("datagram %d came in place of %d (%v)", got[0], want, err)
		}
	}
}
