package sim

import (
	"fmt"
	"strings"
)

func (p *play) wantNoAlarm() error {
	alarms, err := p.alarms(p.t.Context())
	if len(alarms) > 0 {
		return fmt.Errorf("verify finds: %s", strings.Join(alarms, "; "))
	}
	return err
}
