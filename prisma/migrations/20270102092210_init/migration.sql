-- CreateEnum
CREATE TYPE "TokenRole" AS ENUM ('admin', 'reviewer', 'viewer', 'proposer');

-- CreateEnum
CREATE TYPE "StudyStatus" AS ENUM ('running', 'paused', 'finished', 'failed');

-- CreateEnum
CREATE TYPE "Verdict" AS ENUM ('keep', 'discard', 'crash');

-- CreateEnum
CREATE TYPE "Decision" AS ENUM ('approve', 'reject');

-- CreateTable
CREATE TABLE "Dataset" (
    "name" TEXT NOT NULL,
    "sources" TEXT[],
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Dataset_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "DatasetVersion" (
    "name" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "itemIds" INTEGER[],
    "count" INTEGER NOT NULL,
    "inputs" TEXT[],
    "note" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "DatasetVersion_pkey" PRIMARY KEY ("name","version")
);

-- CreateTable
CREATE TABLE "DatasetItem" (
    "id" SERIAL NOT NULL,
    "name" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "likeness" TEXT NOT NULL,
    "label" TEXT NOT NULL,
    "body" TEXT NOT NULL,
    "words" TEXT NOT NULL,

    CONSTRAINT "DatasetItem_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SplitLedger" (
    "name" TEXT NOT NULL,
    "setting" TEXT NOT NULL,
    "fit" TEXT[],
    "validation" TEXT[],
    "test" TEXT[],

    CONSTRAINT "SplitLedger_pkey" PRIMARY KEY ("name","setting")
);

-- CreateTable
CREATE TABLE "StudyDataset" (
    "studyId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "fit" INTEGER[],
    "validation" INTEGER[],
    "test" INTEGER[],
    "notes" TEXT[],

    CONSTRAINT "StudyDataset_pkey" PRIMARY KEY ("studyId")
);

-- CreateTable
CREATE TABLE "Instance" (
    "id" BOOLEAN NOT NULL DEFAULT true,
    "seal" TEXT NOT NULL,
    "tidiedAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Instance_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Worker" (
    "id" TEXT NOT NULL,
    "host" TEXT NOT NULL,
    "slots" INTEGER NOT NULL,
    "labels" TEXT[],
    "declined" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "seenAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Worker_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Errand" (
    "id" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "input" JSONB NOT NULL,
    "output" JSONB,
    "error" TEXT,
    "refused" BOOLEAN NOT NULL DEFAULT false,
    "done" BOOLEAN NOT NULL DEFAULT false,
    "workerId" TEXT,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Errand_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Token" (
    "name" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "role" "TokenRole" NOT NULL DEFAULT 'viewer',
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Token_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "Secret" (
    "name" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "updatedAt" TIMESTAMPTZ NOT NULL,

    CONSTRAINT "Secret_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "Definition" (
    "kind" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "body" JSONB NOT NULL,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Definition_pkey" PRIMARY KEY ("kind","name","version")
);

-- CreateTable
CREATE TABLE "Answer" (
    "studyId" TEXT NOT NULL,
    "basis" TEXT NOT NULL,
    "sample" TEXT NOT NULL,
    "order" BIGSERIAL NOT NULL,
    "body" TEXT NOT NULL,

    CONSTRAINT "Answer_pkey" PRIMARY KEY ("studyId","basis","sample")
);

-- CreateTable
CREATE TABLE "ItemResult" (
    "studyId" TEXT NOT NULL,
    "id" SERIAL NOT NULL,
    "step" INTEGER NOT NULL,
    "run" INTEGER NOT NULL,
    "treeHash" TEXT NOT NULL,
    "split" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "score" DOUBLE PRECISION NOT NULL,
    "passed" BOOLEAN NOT NULL,
    "metrics" JSONB NOT NULL,
    "grades" JSONB NOT NULL,
    "shown" JSONB NOT NULL,

    CONSTRAINT "ItemResult_pkey" PRIMARY KEY ("studyId","id")
);

-- CreateTable
CREATE TABLE "ItemTally" (
    "studyId" TEXT NOT NULL,
    "split" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "runs" INTEGER NOT NULL,
    "passes" INTEGER NOT NULL,
    "latestId" INTEGER NOT NULL,

    CONSTRAINT "ItemTally_pkey" PRIMARY KEY ("studyId","split","position")
);

-- CreateTable
CREATE TABLE "Label" (
    "studyId" TEXT NOT NULL,
    "resultId" INTEGER NOT NULL,
    "judge" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "verdict" TEXT NOT NULL,
    "by" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Label_pkey" PRIMARY KEY ("studyId","judge","subject")
);

-- CreateTable
CREATE TABLE "TestLook" (
    "id" SERIAL NOT NULL,
    "studyId" TEXT NOT NULL,
    "by" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "TestLook_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Endpoint" (
    "name" TEXT NOT NULL,
    "baseUrl" TEXT NOT NULL,
    "key" TEXT,
    "concurrency" INTEGER NOT NULL DEFAULT 8,
    "isDefault" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "Endpoint_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "ModelCall" (
    "studyId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "role" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "truncated" BOOLEAN NOT NULL,
    "inputTokens" DOUBLE PRECISION NOT NULL,
    "outputTokens" DOUBLE PRECISION NOT NULL,
    "usd" DOUBLE PRECISION,
    "ms" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "ModelCall_pkey" PRIMARY KEY ("studyId","key")
);

-- CreateTable
CREATE TABLE "Reservation" (
    "id" TEXT NOT NULL,
    "endpoint" TEXT NOT NULL,
    "studyId" TEXT,
    "usd" DOUBLE PRECISION NOT NULL,
    "seenAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Reservation_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Offer" (
    "studyId" TEXT NOT NULL,
    "step" INTEGER NOT NULL,
    "candidate" INTEGER NOT NULL,
    "parent" INTEGER[],
    "brief" JSONB NOT NULL,
    "takenBy" TEXT,
    "takenAt" TIMESTAMPTZ,
    "submission" JSONB,

    CONSTRAINT "Offer_pkey" PRIMARY KEY ("studyId","step")
);

-- CreateTable
CREATE TABLE "Promotion" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "target" TEXT NOT NULL,
    "plan" JSONB NOT NULL,
    "changes" JSONB NOT NULL,
    "against" TEXT,
    "standings" JSONB,
    "winner" INTEGER,
    "comment" TEXT NOT NULL DEFAULT '',
    "decidedBy" TEXT,
    "decidedAt" TIMESTAMPTZ,
    "reigns" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Promotion_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ProgramVersion" (
    "studyId" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "text" TEXT NOT NULL,
    "by" TEXT,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "ProgramVersion_pkey" PRIMARY KEY ("studyId","version")
);

-- CreateTable
CREATE TABLE "Idea" (
    "id" SERIAL NOT NULL,
    "studyId" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "by" TEXT NOT NULL,
    "candidate" INTEGER,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Idea_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "TargetNote" (
    "id" SERIAL NOT NULL,
    "target" TEXT NOT NULL,
    "worked" BOOLEAN NOT NULL,
    "text" TEXT NOT NULL,
    "by" TEXT,
    "studyId" TEXT,
    "candidate" INTEGER,
    "deal" TEXT,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "TargetNote_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Webhook" (
    "name" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "secret" TEXT NOT NULL,
    "host" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Webhook_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "Delivery" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "body" TEXT NOT NULL,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "dueAt" TIMESTAMPTZ DEFAULT CURRENT_TIMESTAMP,
    "failure" TEXT,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Delivery_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Study" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "spec" JSONB NOT NULL,
    "status" "StudyStatus" NOT NULL DEFAULT 'running',
    "halt" JSONB,
    "hold" BOOLEAN NOT NULL DEFAULT false,
    "archived" BOOLEAN NOT NULL DEFAULT false,
    "imported" BOOLEAN NOT NULL DEFAULT false,
    "start" JSONB,
    "comparison" JSONB,
    "promotionId" TEXT,
    "programVersion" INTEGER NOT NULL DEFAULT 1,
    "base" JSONB,
    "items" JSONB,
    "search" JSON,
    "keeps" BYTEA,
    "progress" JSON NOT NULL,
    "notes" JSONB NOT NULL DEFAULT '[]',
    "timings" JSONB NOT NULL DEFAULT '{}',
    "revision" INTEGER NOT NULL DEFAULT 0,
    "proposals" INTEGER NOT NULL DEFAULT 0,
    "usd" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "heldUsd" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "tokens" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "unpriced" INTEGER NOT NULL DEFAULT 0,
    "runningMs" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "tickedAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Study_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Candidate" (
    "studyId" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "hypothesis" TEXT NOT NULL,
    "parent" INTEGER[],
    "change" JSONB NOT NULL,
    "treeHash" TEXT,
    "diff" TEXT NOT NULL DEFAULT '',
    "added" INTEGER NOT NULL DEFAULT 0,
    "removed" INTEGER NOT NULL DEFAULT 0,
    "values" JSONB,
    "programVersion" INTEGER,
    "brief" TEXT NOT NULL DEFAULT '',
    "reply" TEXT NOT NULL DEFAULT '',
    "verdict" "Verdict",
    "reason" TEXT,
    "score" DOUBLE PRECISION,
    "provisional" BOOLEAN NOT NULL DEFAULT false,
    "blocked" BOOLEAN NOT NULL DEFAULT false,
    "metrics" JSONB NOT NULL DEFAULT '{}',
    "failureLog" TEXT,
    "flags" JSONB NOT NULL DEFAULT '[]',
    "pricing" JSONB,
    "decision" "Decision",
    "selection" JSONB,
    "revision" INTEGER NOT NULL,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Candidate_pkey" PRIMARY KEY ("studyId","number")
);

-- CreateTable
CREATE TABLE "Review" (
    "id" SERIAL NOT NULL,
    "studyId" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "decision" "Decision",
    "selection" JSONB,
    "comment" TEXT NOT NULL,
    "by" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Review_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Step" (
    "studyId" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "body" JSON NOT NULL,
    "attempt" INTEGER NOT NULL DEFAULT 0,
    "faults" INTEGER NOT NULL DEFAULT 0,
    "losses" INTEGER NOT NULL DEFAULT 0,
    "notBefore" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "workerId" TEXT,
    "startedAt" TIMESTAMPTZ,
    "log" TEXT NOT NULL DEFAULT '',

    CONSTRAINT "Step_pkey" PRIMARY KEY ("studyId","number")
);

-- CreateTable
CREATE TABLE "Measurement" (
    "id" SERIAL NOT NULL,
    "studyId" TEXT NOT NULL,
    "step" INTEGER NOT NULL,
    "attempt" INTEGER NOT NULL,
    "run" INTEGER,
    "candidate" INTEGER,
    "phase" TEXT NOT NULL,
    "split" TEXT,
    "seed" INTEGER,
    "tree" INTEGER[],
    "treeHash" TEXT NOT NULL,
    "dataHash" TEXT,
    "source" TEXT NOT NULL,
    "sourceHash" TEXT NOT NULL,
    "metrics" JSONB NOT NULL,
    "failure" TEXT,
    "log" TEXT NOT NULL,
    "ms" DOUBLE PRECISION NOT NULL,
    "workerId" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Measurement_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Blob" (
    "key" TEXT NOT NULL,
    "bytes" BYTEA NOT NULL,
    "storedAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Blob_pkey" PRIMARY KEY ("key")
);

-- CreateIndex
CREATE INDEX "DatasetItem_name_idx" ON "DatasetItem"("name");

-- CreateIndex
CREATE INDEX "StudyDataset_name_version_idx" ON "StudyDataset"("name", "version");

-- CreateIndex
CREATE UNIQUE INDEX "Token_hash_key" ON "Token"("hash");

-- CreateIndex
CREATE INDEX "ItemResult_studyId_treeHash_split_position_idx" ON "ItemResult"("studyId", "treeHash", "split", "position");

-- CreateIndex
CREATE INDEX "Label_studyId_resultId_idx" ON "Label"("studyId", "resultId");

-- CreateIndex
CREATE INDEX "TestLook_studyId_idx" ON "TestLook"("studyId");

-- CreateIndex
CREATE INDEX "Promotion_target_idx" ON "Promotion"("target");

-- CreateIndex
CREATE UNIQUE INDEX "Idea_studyId_candidate_key" ON "Idea"("studyId", "candidate");

-- CreateIndex
CREATE INDEX "TargetNote_target_idx" ON "TargetNote"("target");

-- CreateIndex
CREATE UNIQUE INDEX "TargetNote_studyId_candidate_key" ON "TargetNote"("studyId", "candidate");

-- CreateIndex
CREATE INDEX "Delivery_dueAt_idx" ON "Delivery"("dueAt");

-- CreateIndex
CREATE INDEX "Delivery_name_createdAt_idx" ON "Delivery"("name", "createdAt");

-- CreateIndex
CREATE INDEX "Study_status_idx" ON "Study"("status");

-- CreateIndex
CREATE INDEX "Candidate_studyId_revision_idx" ON "Candidate"("studyId", "revision");

-- CreateIndex
CREATE INDEX "Candidate_studyId_treeHash_idx" ON "Candidate"("studyId", "treeHash");

-- CreateIndex
CREATE INDEX "Candidate_studyId_verdict_number_idx" ON "Candidate"("studyId", "verdict", "number");

-- CreateIndex
CREATE INDEX "Review_studyId_number_idx" ON "Review"("studyId", "number");

-- CreateIndex
CREATE INDEX "Measurement_studyId_candidate_idx" ON "Measurement"("studyId", "candidate");

-- CreateIndex
CREATE INDEX "Measurement_studyId_step_idx" ON "Measurement"("studyId", "step");

-- AddForeignKey
ALTER TABLE "DatasetVersion" ADD CONSTRAINT "DatasetVersion_name_fkey" FOREIGN KEY ("name") REFERENCES "Dataset"("name") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "DatasetItem" ADD CONSTRAINT "DatasetItem_name_fkey" FOREIGN KEY ("name") REFERENCES "Dataset"("name") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SplitLedger" ADD CONSTRAINT "SplitLedger_name_fkey" FOREIGN KEY ("name") REFERENCES "Dataset"("name") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "StudyDataset" ADD CONSTRAINT "StudyDataset_studyId_fkey" FOREIGN KEY ("studyId") REFERENCES "Study"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "StudyDataset" ADD CONSTRAINT "StudyDataset_name_version_fkey" FOREIGN KEY ("name", "version") REFERENCES "DatasetVersion"("name", "version") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Answer" ADD CONSTRAINT "Answer_studyId_fkey" FOREIGN KEY ("studyId") REFERENCES "Study"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ItemResult" ADD CONSTRAINT "ItemResult_studyId_fkey" FOREIGN KEY ("studyId") REFERENCES "Study"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ItemTally" ADD CONSTRAINT "ItemTally_studyId_fkey" FOREIGN KEY ("studyId") REFERENCES "Study"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Label" ADD CONSTRAINT "Label_studyId_resultId_fkey" FOREIGN KEY ("studyId", "resultId") REFERENCES "ItemResult"("studyId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "TestLook" ADD CONSTRAINT "TestLook_studyId_fkey" FOREIGN KEY ("studyId") REFERENCES "Study"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ModelCall" ADD CONSTRAINT "ModelCall_studyId_fkey" FOREIGN KEY ("studyId") REFERENCES "Study"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Offer" ADD CONSTRAINT "Offer_studyId_step_fkey" FOREIGN KEY ("studyId", "step") REFERENCES "Step"("studyId", "number") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ProgramVersion" ADD CONSTRAINT "ProgramVersion_studyId_fkey" FOREIGN KEY ("studyId") REFERENCES "Study"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Idea" ADD CONSTRAINT "Idea_studyId_fkey" FOREIGN KEY ("studyId") REFERENCES "Study"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Delivery" ADD CONSTRAINT "Delivery_name_fkey" FOREIGN KEY ("name") REFERENCES "Webhook"("name") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Study" ADD CONSTRAINT "Study_promotionId_fkey" FOREIGN KEY ("promotionId") REFERENCES "Promotion"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Candidate" ADD CONSTRAINT "Candidate_studyId_fkey" FOREIGN KEY ("studyId") REFERENCES "Study"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Review" ADD CONSTRAINT "Review_studyId_number_fkey" FOREIGN KEY ("studyId", "number") REFERENCES "Candidate"("studyId", "number") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Step" ADD CONSTRAINT "Step_studyId_fkey" FOREIGN KEY ("studyId") REFERENCES "Study"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Measurement" ADD CONSTRAINT "Measurement_studyId_fkey" FOREIGN KEY ("studyId") REFERENCES "Study"("id") ON DELETE CASCADE ON UPDATE CASCADE;
