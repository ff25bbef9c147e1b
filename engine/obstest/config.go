package obstest

import (
	"fmt"
	"os"
	"path/filepath"
)

// writeConfig sets up two empty scenes with no audio device, on a tiny canvas.
func (o *OBS) writeConfig(port int) {
	o.t.Helper()
	for name, text := range map[string]string{
		"global.ini": fmt.Sprintf(`[General]
FirstRun=true
LastVersion=%d
EnableAutoUpdates=false
ConfirmOnExit=false
[Basic]
Profile=Test
ProfileDir=Test
SceneCollection=Test
SceneCollectionFile=Test
[BasicWindow]
PreviewEnabled=false
[OBSWebSocket]
FirstLoad=false
ServerEnabled=true
ServerPort=%d
AuthRequired=true
ServerPassword=%s
AlertsEnabled=false
`, 29<<24, port, o.Password),
		"basic/profiles/Test/basic.ini": fmt.Sprintf(`[General]
Name=Test
[Video]
BaseCX=64
BaseCY=64
OutputCX=64
OutputCY=64
FPSType=1
FPSInt=60
[Audio]
ChannelSetup=Mono
[Output]
Mode=Simple
Reconnect=true
RetryDelay=1
MaxRetries=1000
[SimpleOutput]
StreamEncoder=x264
VBitrate=100
ABitrate=32
UseAdvanced=true
Preset=ultrafast
x264Settings=tune=zerolatency threads=1
FilePath=%s
RecFormat=mkv
`, o.home),
		"basic/profiles/Test/service.json": fmt.Sprintf(`{"type": "rtmp_custom", "settings": {"server": %q, "key": "test"}}`,
			o.ingestURL()),
		"basic/scenes/Test.json": `{"name": "Test", "current_scene": "Scene", "current_program_scene": "Scene",
"scene_order": [{"name": "Scene"}, {"name": "Empty"}],
"sources": [{"id": "scene", "name": "Scene", "settings": {"items": []}},
	{"id": "scene", "name": "Empty", "settings": {"items": []}}]}`,
	} {
		path := filepath.Join(o.home, ".config", "obs-studio", name)
		o.check(os.MkdirAll(filepath.Dir(path), 0o700))
		o.check(os.WriteFile(path, []byte(text), 0o600))
	}
}

func (o *OBS) check(err error) {
	o.t.Helper()
	if err != nil {
		o.t.Fatalf("set up OBS: %v", err)
	}
}
