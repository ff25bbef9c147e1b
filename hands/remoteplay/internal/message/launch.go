package message

import (
	"encoding/base64"
	"fmt"
	"time"

	"oriel/hands/remoteplay/internal/model"
)

// Bitrates gives the usual kbit/s for each picture height that a console streams.
var Bitrates = map[int]int{360: 2000, 540: 6000, 720: 10000, 1080: 15000}

// A Launch is what varies in the launch spec.
type Launch struct {
	Height, FPS, MTU int
	RoundTrip        time.Duration
	HandshakeKey     [16]byte
}

// The order, spacing and filler are what consoles are known to accept, so this is a template and not
// a struct.
const launchSpec = `{"sessionId":"sessionId4321",` +
	`"streamResolutions":[{"resolution":{"width":%d,"height":%d},"maxFps":%d,"score":10}],` +
	`"network":{"bwKbpsSent":%d,"bwLoss":0.001000,"mtu":%d,"rtt":%d,"ports":[53,2053]},"slotId":1,` +
	`"appSpecification":{"minFps":30,"minBandwidth":0,"extTitleId":"ps3","version":1,"timeLimit":1,` +
	`"startTimeout":100,"afkTimeout":100,"afkTimeoutDisconnect":100},` +
	`"konan":{"ps3AccessToken":"accessToken","ps3RefreshToken":"refreshToken"},` +
	`"requestGameSpecification":{"model":"bravia_tv","platform":"android","audioChannels":"5.1","language":"sp",` +
	`"acceptButton":"X","connectedControllers":["xinput","ds3","ds4"],"yuvCoefficient":"bt601",` +
	`"videoEncoderProfile":"hw4.1","audioEncoderProfile":"audio1"%s},` +
	`"userProfile":{"onlineId":"psnId","npId":"npId","region":"US","languagesUsed":["en","jp"]},` +
	`%s"handshakeKey":"%s"}` + "\x00"

// Spec is the plain launch spec, with its closing zero byte.
func (l Launch) Spec(m *model.Model) []byte {
	var adaptive, codec string
	if m == model.PS5 {
		adaptive, codec = `,"adaptiveStreamMode": "resize"`, `"videoCodec":"avc","dynamicRange":"SDR",`
	}
	return fmt.Appendf(nil, launchSpec, l.Height*16/9, l.Height, l.FPS, Bitrates[l.Height], l.MTU,
		l.RoundTrip.Milliseconds(), adaptive, codec, base64.StdEncoding.EncodeToString(l.HandshakeKey[:]))
}
