package store

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"net/url"
	"path/filepath"

	"github.com/jmoiron/sqlx"
	"modernc.org/sqlite"

	"oriel/engine/internal/text"
)

func init() {
	for name, f := range map[string]func(string) string{"fold": text.Fold, "unescaped": unescaped} {
		sqlite.MustRegisterDeterministicScalarFunction(name, 1, func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
			s, _ := args[0].(string)
			return f(s), nil
		})
	}
}

func connect(path, options string) *sqlx.DB {
	return connectWhile(func() error { return nil }, path, options, 1)
}

// connectWhile makes a pool that opens connections only while allowed returns nil.
func connectWhile(allowed func() error, path, options string, conns int) *sqlx.DB {
	db := sqlx.NewDb(sql.OpenDB(connector{allowed, path, options}), "sqlite")
	db.SetMaxOpenConns(conns)
	db.SetMaxIdleConns(conns)
	return db
}

type connector struct {
	allowed       func() error
	path, options string
}

// sqliteDriver is the registered one, which alone knows those functions.
var sqliteDriver = func() driver.Driver {
	db := sqlx.MustOpen("sqlite", "")
	defer db.Close()
	return db.Driver()
}()

func (c connector) Driver() driver.Driver { return sqliteDriver }

func (c connector) Connect(context.Context) (driver.Conn, error) {
	abs, err := filepath.Abs(c.path)
	if err := cmp.Or(err, c.allowed()); err != nil {
		return nil, err
	}
	conn, err := sqliteDriver.Open((&url.URL{Scheme: "file", Path: abs, RawQuery: c.options}).String())
	if err != nil {
		return nil, err
	}
	return &keepingConn{conn.(sqliteConn), map[string]sqliteStmt{}}, nil
}
