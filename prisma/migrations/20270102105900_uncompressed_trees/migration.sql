-- Each step writes these, and they hold lists as long as the study's line of keeps.
-- Such lists compress slowly and poorly. Prisma's schema has no word for this.
ALTER TABLE "Study" ALTER "search" SET STORAGE EXTERNAL, ALTER "progress" SET STORAGE EXTERNAL;
ALTER TABLE "Step" ALTER "body" SET STORAGE EXTERNAL;
ALTER TABLE "Candidate" ALTER "parent" SET STORAGE EXTERNAL;
ALTER TABLE "Measurement" ALTER "tree" SET STORAGE EXTERNAL;
