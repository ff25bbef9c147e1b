package eyes

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/icholy/digest"
)

const parkLimit = 4 * time.Second

// Park calls every camera that has a park_url, and reports on every eye. tell hears of each call, with the eye's name by
// then, and of each eye in wereOpen that has no address. Presses that come while a camera is being called share that call.
func (s *Set) Park(ctx context.Context, wereOpen []string, tell func(Parking)) []Parking {
	st := s.lock()
	parkings := make([]Parking, len(st.eyes))
	var calls sync.WaitGroup
	for i, e := range st.eyes {
		source := e.Source
		switch {
		case source.parkURL() != "":
			calls.Go(func() {
				parking, _, _ := s.parkings.Do(source.Name+"\n"+source.parkURL(), func() (any, error) {
					p := s.parked(e, source.Name, Park(ctx, &s.Pins, source))
					tell(p)
					return p, nil
				})
				parkings[i] = parking.(Parking)
			})
		default:
			parkings[i] = Parking{Eye: source.Name, NoAddress: true, Trouble: "It has no park address, so it was not turned away."}
			if slices.Contains(wereOpen, source.Name) {
				calls.Go(func() { tell(parkings[i]) })
			}
		}
	}
	st.unlock()
	calls.Wait()
	return parkings
}

// parked is how a call went, for an eye that may have been renamed meanwhile.
func (s *Set) parked(e *eye, calledAs string, err error) Parking {
	defer s.lock().unlock()
	if err != nil {
		return Parking{Eye: e.Name, Trouble: renamed(err.Error(), calledAs, e.Name)}
	}
	return Parking{Eye: e.Name, Answered: true}
}

// Park asks the camera to turn away, with a GET of its park_url.
func Park(ctx context.Context, pins *Pins, source Source) error {
	ctx, cancel := context.WithTimeout(ctx, parkLimit)
	defer cancel()
	if err := park(ctx, pins, source); err != nil {
		slog.Warn("an eye was not parked", "eye", source.Name, "why", err)
		return sayf("eye %q was not parked: %w", source.Name, err)
	}
	return nil
}

func (s Source) parkURL() string { return strings.TrimSpace(s.ParkURL) }

// CheckPark says what is wrong with the form of a park_url, if there is one.
func (s Source) CheckPark() (err error) {
	if s.parkURL() != "" {
		_, err = s.parkAddress()
	}
	return err
}

func (s Source) parkAddress() (*url.URL, error) {
	if s.parkURL() == "" {
		return nil, errors.New("it has no park_url")
	}
	address, err := parseURL(s.parkURL())
	if err != nil {
		return nil, fmt.Errorf("its park_url %w", err)
	}
	if address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == "" {
		return nil, errors.New("its park_url must start with http:// or https:// and a host")
	}
	return address, nil
}

func park(ctx context.Context, pins *Pins, source Source) error {
	address, err := source.parkAddress()
	if err != nil {
		return err
	}
	answer, err := get(ctx, pins, source.parkURL(), *address)
	if errors.Is(err, errNoSignIn) {
		return err
	} else if err != nil {
		return errors.New(scrub(unreachable(address.Host, err).Error(), source.parkURL()))
	}
	_ = answer.Body.Close()
	switch status := answer.StatusCode; {
	case refuses(status):
		return fmt.Errorf("the camera answered %d; check the user name and password in park_url", status)
	case status/100 != 2:
		return fmt.Errorf("the camera answered %d %s; check park_url", status, http.StatusText(status))
	}
	return nil
}

var errNoSignIn = errors.New("the camera offers neither basic nor digest authentication")

func authorize(request *http.Request, refusal http.Header, user *url.Userinfo) error {
	password, _ := user.Password()
	challenge, err := digest.FindChallenge(refusal)
	if errors.Is(err, digest.ErrNoChallenge) && strings.Contains(strings.ToLower(fmt.Sprint(refusal.Values("WWW-Authenticate"))), "basic") {
		request.SetBasicAuth(user.Username(), password)
		return nil
	}
	if err != nil {
		return errNoSignIn
	}
	credentials, err := digest.Digest(challenge, digest.Options{
		Method: request.Method, URI: request.URL.RequestURI(), Count: 1, Username: user.Username(), Password: password,
	})
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", credentials.String())
	return nil
}

// A Parking is one camera's answer to being parked.
type Parking struct {
	Eye       string `json:"eye"`
	Answered  bool   `json:"answered"`
	Trouble   string `json:"trouble,omitempty"`
	NoAddress bool   `json:"no_address,omitempty"`
}

func (p Parking) Row() string {
	if p.Answered {
		return "Parked " + p.Eye + "."
	} else if p.NoAddress {
		return p.Eye + " has no park address, and may still face the room."
	}
	return p.Eye + " did not park."
}
