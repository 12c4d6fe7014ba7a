package httpapi

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/tenant/quota"
	"github.com/terrace/terrace/internal/types"
)

// Apache Pinot's names for the default quota, and for that of one database.
const (
	defaultQuotaName  = "databaseMaxQueriesPerSecond"
	databaseQuotaName = "maxQueriesPerSecond"
)

func (s *Server) metrics(w http.ResponseWriter, r *http.Request, role string) error {
	s.engine.Metrics(role).ServeHTTP(w, r)
	return nil
}

func (s *Server) configs(w http.ResponseWriter, _ *http.Request, role string) error {
	rate, err := s.engine.DefaultQuota(role)
	if err != nil {
		return err
	}
	writeQuota(w, defaultQuotaName, rate)
	return nil
}

func (s *Server) setConfigs(w http.ResponseWriter, r *http.Request, role string) (err error) {
	var configs map[string]scalar
	if r.URL.RawQuery != "" {
		return malformed("this route takes its settings in the body")
	}
	if r.ContentLength != 0 {
		if err := readJSON(w, r, new(bytes.Buffer), &configs); err != nil {
			return err
		}
	}
	var rate quota.Rate
	for name, value := range configs {
		if name != defaultQuotaName {
			return unrecognized(name)
		}
		if value.present {
			rate, err = quota.Parse(name, value.text)
		}
		if err != nil {
			return err
		}
	}
	if err := s.engine.SetDefaultQuota(role, rate); err != nil {
		return err
	}
	return s.configs(w, r, role)
}

func (s *Server) quotas(w http.ResponseWriter, r *http.Request, role string) error {
	rate, err := s.engine.DatabaseQuota(role, r.PathValue("database"))
	if err != nil {
		return err
	}
	writeQuota(w, databaseQuotaName, rate)
	return nil
}

// setQuotas removes the quota if it is given none, so it refuses all that might
// be a mistaken way of giving one.
func (s *Server) setQuotas(w http.ResponseWriter, r *http.Request, role string) error {
	database := r.PathValue("database")
	parameters, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil || r.ContentLength != 0 || len(parameters[databaseQuotaName]) > 1 {
		return malformed("this route takes ?%s=NUMBER once, and no body", databaseQuotaName)
	}
	var rate quota.Rate
	for name, values := range parameters {
		if name != databaseQuotaName {
			return unrecognized(name)
		}
		rate, err = quota.Parse(name, values[0])
	}
	if err := cmp.Or(err, types.CheckText(database)); err != nil {
		return err
	}
	if err := s.engine.SetDatabaseQuota(role, database, rate); err != nil {
		return err
	}
	return s.quotas(w, r, role)
}

func unrecognized(name string) error {
	return pgerr.New(pgerr.UndefinedObject, "unrecognized configuration parameter \"%s\"", name)
}

func writeQuota(w http.ResponseWriter, name string, rate quota.Rate) {
	var text *string
	if rate != 0 {
		text = new(rate.String())
	}
	w.Header()["Content-Type"] = jsonType
	_ = json.NewEncoder(w).Encode(map[string]*string{name: text})
}
