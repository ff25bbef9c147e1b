package standin

import (
	"image"
	"time"

	"oriel/hands/remoteplay/internal/av"
	"oriel/hands/remoteplay/internal/message"
	"oriel/hands/remoteplay/internal/takion"
)

const (
	// unitMargin is what an MTU holds besides a unit.
	unitMargin = 54
	// maxSkip keeps a client able to follow the key position through a few lost frames.
	maxSkip = 1 << 28
	// maxCrossing is how many frames may be sent while a report of loss is on its way.
	maxCrossing = 600
)

// A format is one entry of STREAMINFO.
type format struct{ width, height, fps int }

// An encoder makes one stream, which starts with a key frame.
type encoder interface {
	// next returns an access unit without parameter sets.
	next() ([]byte, error)
	close()
}

// outbound belongs to the goroutine that sends video. The goroutine that sends audio reads only the
// first group of fields.
type outbound struct {
	*session
	link    *takion.Link
	launch  message.Launch
	offered []message.Resolution
	began   time.Time

	encoder       encoder
	screen        *screen // nil unless it is live
	sending       SentFrame
	profile       int
	frame, packet uint16
	repaired      uint16 // the last frame that mended the stream
	lastKey       time.Time
	datagram      []byte
}

// asked is what a client wants of the next frame.
type asked struct {
	key    bool
	report *message.Message // the newest CorruptFrame
}

func (c Config) live() bool { return c.Clip == nil && (c.Scene != nil || gameTitles[c.Video] != "") }

func (o *outbound) offer() (err error) {
	for _, height := range []int{o.launch.Height, o.config.SecondHeight} {
		if height == 0 {
			break
		}
		f := format{height * 16 / 9, height, o.launch.FPS}
		header := stillHeader(f)
		if o.config.Clip != nil {
			header = o.config.Clip.header
		} else if o.config.live() {
			header, err = x264Header(o.life, o.config.FFmpeg, f)
			if err != nil {
				return err
			}
		}
		o.offered = append(o.offered, message.Resolution{Width: f.width, Height: f.height, Header: header})
	}
	o.link.Send(message.Message{Type: message.StreamInfo, Resolutions: o.offered})
	return nil
}

func (o *outbound) run() error {
	defer o.closeEncoder()
	o.began = time.Now()
	o.workers.Go(o.runAudio)
	tick := time.NewTicker(1001 * time.Millisecond / time.Duration(o.launch.FPS))
	defer tick.Stop()
	for {
		if err := o.sendVideo(); err != nil {
			return err
		}
		if _, err := receive(o.life, tick.C); err != nil {
			return err
		}
	}
}

func (o *outbound) closeEncoder() {
	if o.encoder != nil {
		o.encoder.close()
		o.encoder = nil
	}
}

// restart begins a new stream, since ffmpeg's command line has no other way to force a key frame.
func (o *outbound) restart(profile int) error {
	o.closeEncoder()
	if profile != o.profile {
		o.profile, o.screen = profile, nil
	}
	f := format{o.offered[profile].Width, o.offered[profile].Height, o.launch.FPS}
	if o.config.Clip != nil {
		o.encoder = &loop{units: o.config.Clip.units}
		return nil
	}
	if !o.config.live() {
		grey := &still{format: f, salt: o.frame}
		if o.config.Tone {
			grey.marked = func() bool { return o.sending.Marked }
		}
		o.encoder = grey
		return nil
	}
	if o.screen == nil {
		o.screen = newScreen(f)
	}
	live, err := startX264(o.life, o.config.FFmpeg, f, o.picture)
	if err == nil {
		o.encoder = live
	}
	return err
}

// picture returns what the next frame shows. The tone's mark has no lag, since the sound has none.
func (o *outbound) picture() *image.YCbCr {
	shown := o.draw(o.screen, o.sending.Pad, o.sending.Drawn, time.Second/time.Duration(o.launch.FPS))
	o.sending.Pad, o.sending.Drawn = shown.pad, shown.drawn
	if o.knobsNow().blocked {
		blacken(shown.img)
	}
	if o.config.Tone {
		drawMark(shown.img, o.sending.Marked)
	}
	return shown.img
}

func (o *outbound) sendVideo() error {
	var k knobs
	o.locked(func() {
		k = o.knobs
		o.knobs.lone, o.knobs.skip = max(k.lone-1, 0), k.skip-min(k.skip, maxSkip)
	})
	o.link.Skip(min(k.skip, maxSkip))
	if k.stalled && k.lone == 0 || o.config.Video == NoVideo && !o.config.live() {
		return nil
	}
	profile := 0
	if k.second {
		profile = len(o.offered) - 1
	}
	key, err := o.prepare(k, profile)
	if err != nil {
		return err
	}
	now := time.Now()
	o.sending = SentFrame{Key: key, Marked: o.marked(now), Pad: o.Pad(), Drawn: now}
	if grey, ok := o.encoder.(*still); ok {
		o.sending.Skips = uint16(max(grey.back, 1) - 1)
	}
	o.sending.Data, err = o.encoder.next()
	if err != nil {
		return err
	}
	if key {
		o.repaired, o.lastKey = o.frame+1, now
		o.locked(func() { o.asked = asked{} }) // this key frame also answers requests made while it was encoded
	}
	o.sendFrame(o.sending)
	return o.save(o.sending)
}

// prepare sets the encoder up to answer the client's requests, and reports whether the next frame
// will be a key frame.
func (o *outbound) prepare(k knobs, profile int) (key bool, err error) {
	var a asked
	o.locked(func() { a, o.asked = o.asked, asked{} })
	if a.report != nil && o.repaired-a.report.Last-1 < maxCrossing { // the report was sent before the last repair arrived
		a.report = nil
	}
	grey, mendable := o.encoder.(*still)
	switch {
	case o.encoder == nil, profile != o.profile, k.keyEvery > 0 && time.Since(o.lastKey) >= k.keyEvery:
	case a.report == nil && (!a.key || k.repair == RepairFromReference):
		return false, nil
	case mendable && k.repair == RepairFromReference && grey.referBack(uint(o.frame-a.report.First)+2):
		o.repaired = o.frame + 1
		return false, nil
	case mendable && k.repair == RepairWithIntra:
		grey.intra = true
		return true, nil
	}
	return true, o.restart(profile)
}

func (o *outbound) sendFrame(sent SentFrame) {
	var lost bool
	o.locked(func() { lost, o.knobs.loseFrames = o.knobs.loseFrames > 0, max(o.knobs.loseFrames-1, 0) })
	o.frame++
	units, parity := av.Split(sent.Data, o.launch.MTU-unitMargin)
	for i, unit := range units {
		p := av.Packet{
			Index: o.packet, Frame: o.frame, Unit: i, Total: len(units), Parity: parity,
			Profile: o.profile, Long: o.packet%8 >= 2, Payload: unit,
		}
		if i == len(units)-parity-1 {
			sent.Index, sent.Sent = o.frame, time.Now()
		}
		o.packet++
		if !lost {
			o.datagram = p.Append(o.datagram[:0])
			_ = o.link.SendPacket(o.datagram, p.PayloadAt())
		}
	}
	if tap := o.config.Taps.Frame; tap != nil {
		sent.Header = o.offered[o.profile].Header
		tap(sent)
	}
}

func (o *outbound) save(sent SentFrame) (err error) {
	if o.config.SaveVideo == nil {
		return nil
	}
	if sent.Key {
		_, err = o.config.SaveVideo.Write(o.offered[o.profile].Header)
	}
	if err == nil {
		_, err = o.config.SaveVideo.Write(sent.Data)
	}
	return err
}
