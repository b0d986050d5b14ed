package console

import (
	"slices"
	"time"

	"github.com/syncline/syncline/internal/api"
)

func (c *console) overviewRoutes() {
	c.page(home+"{$}", readers(), showOverview)
	c.form(home+"pause", api.Admins(), pause)
	c.form(home+"resume", api.Admins(), resume)
	c.form(home+"refresh", api.Admins(), refresh)
}

type overview struct {
	Concerns           []concern
	Diagram            diagram
	Sources, Consumers []node
	Changes, Cases     chart
	Windows            []link
	Steers             bool
}

// A window is the time that the charts cover.
type window struct {
	name    string
	period  time.Duration
	periods int
}

func windows() []window { return []window{{"day", time.Hour, 24}, {"hour", 2 * time.Minute, 30}} }

// showOverview takes the quick vitals and not the status, which counts every linked row and all that is owed.
func showOverview(v *visit) error {
	all := windows()
	chosen := all[max(0, slices.IndexFunc(all, func(w window) bool { return w.name == v.Request.URL.Query().Get("last") }))]
	q, err := v.Hub.Query(v.ctx)
	if err != nil {
		return err
	}
	vitals, err := q.QuickVitals(v.ctx, time.Now())
	if err != nil {
		return err
	}
	if vitals.Consumers, err = v.Hub.Consumers(v.ctx); err != nil {
		return err
	}
	periods, err := q.Activity(v.ctx, time.Now(), chosen.period, chosen.periods)
	if err != nil {
		return err
	}
	o := overview{
		Sources: sourceNodes(v.Hub.Config().Model, vitals.Mappings), Consumers: consumerNodes(vitals.Consumers),
		Concerns: concerns(vitals), Changes: changesChart(periods), Cases: casesChart(periods), Steers: api.Admins().Admits(v.Caller),
	}
	o.Diagram = arrange(o.Sources, o.Consumers)
	for _, w := range all {
		o.Windows = append(o.Windows, link{"Last " + w.name, home + "?last=" + w.name, w == chosen})
	}
	return v.render("overview", "Overview", o)
}
