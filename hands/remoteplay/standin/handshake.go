package standin

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"oriel/hands/remoteplay/internal/ctrl"
	"oriel/hands/remoteplay/internal/keys"
	"oriel/hands/remoteplay/internal/message"
	"oriel/hands/remoteplay/internal/model"
	"oriel/hands/remoteplay/internal/takion"
)

// beforeStreamInfo is for Debian's chiaki, which can drop a STREAMINFO that comes right behind BANG.
const beforeStreamInfo = 20 * time.Millisecond

// A client has no use for these two messages, but must acknowledge them.
const (
	connectionQuality message.Type    = 16
	triggerEffects    takion.DataType = 11
)

// run takes a session through its handshake and streams until it ends.
func (s *session) run() {
	if !wait(s.life, s.knobsNow().slow) {
		return
	}
	s.greet()
	s.workers.Go(s.beat)
	if err := s.stream(); err != nil && s.life.Err() == nil {
		s.fault("stream: %v", err)
		s.finish(EventDropped)
	}
}

func (s *session) beat() {
	for n := 0; wait(s.life, takion.ResendAfter); n++ {
		link := s.link.Load()
		if link != nil {
			link.Resend(takion.ResendAfter / 2)
		}
		if n%5 == 0 && !s.knobsNow().linkDown() {
			s.say(ctrl.Heartbeat, "")
			if link != nil && s.Connected() {
				link.Send(message.Message{Type: message.Heartbeat})
				link.Send(message.Message{Type: connectionQuality})
			}
		}
	}
}

func receive[T any](ctx context.Context, from <-chan T) (value T, err error) {
	select {
	case value = <-from:
	case <-ctx.Done():
	}
	return value, ctx.Err()
}

func (s *session) stream() error {
	big, err := receive(s.life, s.big)
	if err != nil {
		return err
	}
	launch, err := s.readLaunch(big)
	if err != nil {
		return err
	}
	if tap := s.config.Taps.Launch; tap != nil {
		tap(launch.Height, launch.FPS)
	}
	agreement := keys.NewAgreement(launch.HandshakeKey)
	secret, err := agreement.Secret(big.PublicKey, big.Signature)
	if err != nil || !wait(s.life, s.knobsNow().slow) {
		return err
	}
	bang := message.Message{Type: message.Bang, Version: s.model.Takion, Accepted: true, SessionID: s.id}
	bang.PublicKey, bang.Signature = agreement.Offer()
	if s.config.ForgeBang {
		bang.Signature[0]++
	}
	link := s.link.Load()
	link.Skip(s.config.KeyPosition)
	link.SendBang(bang, keys.Derive(secret, launch.HandshakeKey, keys.FromConsole), keys.Derive(secret, launch.HandshakeKey, keys.FromClient))
	if s.oldChiaki.Load() {
		link.Flush(s.life, takion.ResendAfter)
		wait(s.life, beforeStreamInfo)
	}

	out := &outbound{session: s, link: link, launch: launch, frame: s.config.FrameIndex}
	if err := out.offer(); err != nil {
		return err
	}
	if _, err := receive(s.life, s.streamInfoAcked); err != nil {
		return err
	}
	link.SendData(takion.PadSettings, make([]byte, 8+takion.PadSettingsSize)) // in its longer form
	if s.model == model.PS5 {
		link.SendData(triggerEffects, make([]byte, 25))
	}
	return out.run()
}

// readLaunch accepts only a launch spec that is, byte for byte, the known one.
func (s *session) readLaunch(big message.Message) (message.Launch, error) {
	const shortestID = 24
	rightID := big.SessionID == s.id
	if s.config.SessionID != "" {
		rightID = !rightID && len(big.SessionID) >= shortestID
	}
	if big.Version != s.model.Takion || !rightID {
		return message.Launch{}, fmt.Errorf("BIG has version %d and session id %q", big.Version, big.SessionID)
	}
	masked, _ := base64.StdEncoding.DecodeString(big.LaunchSpec) // bad base64 fails below, as bad JSON
	plain := s.cipher.Mask(masked)
	var spec struct {
		StreamResolutions [1]struct {
			Resolution struct{ Height int }
			MaxFps     int
		}
		Network      struct{ MTU, RTT int }
		HandshakeKey []byte
	}
	if err := json.Unmarshal(bytes.TrimSuffix(plain, []byte{0}), &spec); err != nil {
		return message.Launch{}, fmt.Errorf("the launch spec: %w", err)
	}
	launch := message.Launch{
		Height: spec.StreamResolutions[0].Resolution.Height, FPS: spec.StreamResolutions[0].MaxFps,
		MTU: spec.Network.MTU, RoundTrip: time.Duration(spec.Network.RTT) * time.Millisecond,
	}
	copy(launch.HandshakeKey[:], spec.HandshakeKey)
	if !bytes.Equal(plain, launch.Spec(s.model)) || launch.FPS%30 != 0 || launch.FPS == 0 || launch.MTU < 576 || launch.MTU > s.config.MTU {
		return launch, fmt.Errorf("the launch spec is not one that a console takes: %q", plain)
	}
	if s.model == model.PS4 && !s.config.Pro && launch.Height > 720 {
		return launch, errors.New("only a PS4 Pro streams above 720p")
	}
	return launch, nil
}
