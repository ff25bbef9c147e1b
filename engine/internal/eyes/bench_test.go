package eyes

import (
	"testing"
	"time"

	"oriel/hands/video"
)

// BenchmarkLook compares a look through an open 720p eye with a console's look
// at the same picture. Each is of a new frame, so neither comes from a cache.
func BenchmarkLook(b *testing.B) {
	d := openEye(b, Source{Format: "lavfi", Input: "smptehdbars=s=1280x720:r=30"}, patient)
	p, err := startFFmpeg(d.ffmpeg, nil, nil, captureArgs(d.source, []string{"-f", "lavfi", "-i", d.source.Input}, false)...)
	must(b, err)
	picture, err := readFirstFrame(p.out)
	must(b, err)
	p.end()
	look(b, d)

	var console video.Latest
	var eyeTime, consoleTime time.Duration
	for b.Loop() {
		<-d.state().changed
		began := time.Now()
		look(b, d)
		eyeTime += time.Since(began)

		<-d.state().changed
		console.Put(video.Frame{Image: picture})
		began = time.Now()
		_, err := console.Look(video.View{})
		consoleTime += time.Since(began)
		must(b, err)
	}
	b.ReportMetric(float64(eyeTime)/float64(b.N), "ns/op")
	b.ReportMetric(float64(eyeTime)/float64(consoleTime), "eye/console")
}
