package console

func (c *console) caseRoutes() {}
