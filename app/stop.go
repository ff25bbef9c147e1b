package app

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"

	"github.com/spf13/cobra"

	"oriel/app/internal/client"
	"oriel/app/internal/config"
	"oriel/engine/info"
	"oriel/handlers/upkeep"
)

const exitUnconfirmed exitCode = 4

func stopCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "stop",
		Short: "Stop now: let go, end play, stop recording and close the eyes",
		Long: `Stop now: let go of the controller, end play, stop recording and close the eyes.
It needs no PIN, and voids every unused word. Oriel itself keeps running.
It exits 4 when the console has not confirmed that the controller was let go.`,
		Example: "  oriel stop",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			stopped, err := stopAtPage(cmd.Context())
			// The page may be under TLS or at another address. The door is tried unless it may be another Oriel's.
			if err != nil && (os.Getenv("ORIEL_URL") == "" || os.Getenv("ORIEL_DOOR_URL") != "") {
				ctx, cancel := context.WithTimeout(cmd.Context(), answerLimit)
				defer cancel()
				if reply, doorErr := (server{url: config.DoorURL()}).do(ctx, upkeep.Stop, upkeep.Request{}); doorErr == nil {
					stopped, err = reply, nil
				}
			}
			if err != nil {
				return fmt.Errorf("no Oriel confirmed the stop at %s (set ORIEL_URL if it is elsewhere): %w", config.PageURL(), err)
			}
			say(cmd, "%s", stopped.Summary)
			if stopped.Release == info.Unconfirmed {
				return exitUnconfirmed
			}
			return nil
		},
	}
}

func stopAtPage(ctx context.Context) (upkeep.Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, answerLimit)
	defer cancel()
	resp, err := client.Send(ctx, http.MethodPost, config.PageURL()+"/stop", http.Header{"Accept": {"application/json"}}, nil)
	if err != nil {
		return upkeep.Reply{}, err
	}
	defer resp.Body.Close()
	var answer struct {
		OK      bool
		Summary string
		Data    info.Stopped
	}
	if err := json.NewDecoder(resp.Body).Decode(&answer); err != nil || !answer.OK {
		return upkeep.Reply{}, fmt.Errorf("what listens there is not Oriel's page (it answered %s)", resp.Status)
	}
	return upkeep.Reply{Summary: answer.Summary, Release: answer.Data.Release}, nil
}
