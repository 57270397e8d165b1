CREATE TABLE `span_links` (
	`day` integer NOT NULL,
	`run_id` blob NOT NULL,
	`id` blob NOT NULL,
	`parent_id` blob NOT NULL,
	PRIMARY KEY(`day`, `run_id`, `id`)
) WITHOUT ROWID;
