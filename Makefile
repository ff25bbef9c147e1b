PREFIX  ?= /usr/local
# zsh and sh leave the ~ in PREFIX=~/.local as it is.
override PREFIX := $(PREFIX:~/%=$(HOME)/%)
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
TARGETS := darwin-amd64 darwin-arm64 linux-amd64 linux-arm64
BUILD    = CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X oriel/app.version=$(VERSION)'

.PHONY: build run demo supertux realgame test test-race test-short test-media lint soak mutants bench evening stops install dist clean

build:
	$(BUILD) -o bin/oriel ./app/oriel

run: build
	bin/oriel serve

demo: build
	bin/oriel demo --throwaway --title Ember

# A real game behind the stand-in console, for an agent to try; see docs/real-games.md.
supertux: REALGAME = -title SuperTux $(FLAGS) \
	-keys 'left=Left right=Right up=Up down=Down:duck cross=space:jump,_higher_when_held square=Control_L:run,_while_held options=Escape:pause_and_resume' \
	-- /usr/games/supertux2 --renderer sdl --geometry 640x480 --disable-sound --disable-music \
	/usr/share/games/supertux2/levels/world1/welcome_antarctica.stl
supertux realgame: build
	CGO_ENABLED=0 go build -trimpath -o bin/realgame ./app/internal/realgame
	@exec bin/realgame $(REALGAME)

# Many tests only wait, so more run at once than there are cores. The browser and end-to-end tests
# keep real leases, links and encoders alive, so each gets the machine to itself; and the latter
# build the binary, which the cache of results cannot see.
test:
	go test -trimpath -parallel 8 -timeout 20m $(TESTFLAGS) $$(go list ./... | grep -v -e /e2e -e '/handlers$$')
	go test -trimpath -parallel 8 -timeout 20m $(TESTFLAGS) ./handlers
	go test -trimpath -parallel 6 -count 1 -timeout 20m ./app/e2e

# The race detector needs a C compiler, and leaves SQLite alone. Instrumented binaries starve two cores if
# many run at once, so only the end-to-end tests that RACED names run again with one; RACED=. is all of them.
RACED ?= TestStory|TestFaultMatrix$$|TestAProgramPlaysByWhatItSees|TestMCPRunsParallel|TestRecordPlay|TestADemonstration
test-race:
	CGO_ENABLED=1 $(MAKE) test TESTFLAGS='-race -gcflags=modernc.org/sqlite/lib=-race=false'
	ORIEL_TEST_RACE=1 go test -trimpath -parallel 4 -count 1 -timeout 20m -run '$(RACED)' ./app/e2e

test-short:
	go test -trimpath -short -parallel 8 $$(go list ./... | grep -v /e2e)

# Versions of ffmpeg differ, so CI runs these again with the newest on PATH.
MEDIA ?= TestFeed$$|TestRecordPlay$$|TestAWatchRecordsSound|TestAReplayIsADraft|TestAnUnplugged|TestTheLogHas
test-media:
	ffmpeg -version | head -n 1
	CGO_ENABLED=0 go test -trimpath -parallel 8 -count 1 ./hands ./hands/internal/history ./hands/video/... ./hands/remoteplay ./engine/internal/eyes ./engine/internal/movie
	CGO_ENABLED=0 go test -trimpath -parallel 6 -count 1 -run '$(MEDIA)' ./app/e2e

lint:
	CGO_ENABLED=0 go vet -trimpath -tags bench ./...
	golangci-lint run ./...

# Each schedule has a database of its own, so a TMPDIR in memory makes this several times quicker.
soak:
	go test -count 1 -timeout 0 -v -run '^TestModel$$' ./engine -rapid.checks 100000

mutants:
	go run ./app/internal/mutants

bench:
	go test -tags bench -count 1 -timeout 0 -v ./app/bench
	go test -tags bench -count 1 -timeout 0 -v -run TestBench ./handlers

evening:
	go test -tags bench -count 1 -timeout 0 -v -run TestEvening ./app/bench -evening 1h

stops:
	go test -tags bench -count 1 -timeout 0 -v -run SignalToNeutral ./app/e2e

# install replaces the file and does not write into it, so a running Oriel is unharmed.
install: build
	install -d "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 bin/oriel "$(DESTDIR)$(PREFIX)/bin/oriel"

dist:
	rm -rf dist
	set -e; for target in $(TARGETS); do \
		name=oriel-$(VERSION)-$$target; export GOOS=$${target%-*} GOARCH=$${target#*-}; \
		$(BUILD) -o dist/$$name/oriel ./app/oriel; \
		cp -R README.md CHANGELOG.md docs dist/$$name/; \
		sh .ci/notices >dist/$$name/THIRD_PARTY_NOTICES.txt; \
		tar -C dist -czf dist/$$name.tar.gz $$name; \
		rm -r dist/$$name; \
	done
	cd dist && $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) *.tar.gz >SHA256SUMS

clean:
	rm -rf bin dist
