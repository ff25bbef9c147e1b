package alerts

import "testing"

func TestEveryFormOfADiscordAddress(t *testing.T) {
	for typed, want := range map[Config]Config{
		{"https://discord.com/api/v10/webhooks/1/aB", ""}:                     {"https://discord.com/api/v10/webhooks/1/aB", Discord},
		{"canary.discordapp.com/api/v9/webhooks/1/aB/\r\n", ""}:               {"https://canary.discordapp.com/api/v9/webhooks/1/aB", Discord},
		{"HTTP://PTB.Discord.com/API/V10/Webhooks/1/aB", ""}:                  {"https://PTB.Discord.com/api/v10/webhooks/1/aB", Discord},
		{"https://discord.com/api/webhooks/1/aB?thread_id=2&wait=true", Text}: {"https://discord.com/api/webhooks/1/aB?thread_id=2&wait=true", Discord},
		{"https://discord.com/api/webhooks/1/aB/slack?thread_id=2", JSON}:     {"https://discord.com/api/webhooks/1/aB?thread_id=2", Discord},
		{"https://discord.com/api/webhooks/1/aB/github", ""}:                  {"https://discord.com/api/webhooks/1/aB", Discord},
		{"http://proxy.example/API/v10/webhooks/1/aB", ""}:                    {"http://proxy.example/API/v10/webhooks/1/aB", Discord},
		{"https://hooks.nabu.casa/aB", ""}:                                    {"https://hooks.nabu.casa/aB", JSON},
		{"https://notdiscord.com/topic", ""}:                                  {"https://notdiscord.com/topic", Text},
		{"https://ntfy.example/discord.com?x=/api/webhooks/", "ntfy"}:         {"https://ntfy.example/discord.com?x=/api/webhooks/", Text},
	} {
		if got, err := typed.Tidy(); err != nil || got != want {
			t.Errorf("%v: got %v (%v)", typed, got, err)
		}
	}
}
