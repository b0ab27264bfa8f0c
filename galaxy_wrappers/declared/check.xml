<!-- Written by `python -m generator` from the tools' declarations. -->
<macros>
    <xml name="--reference">
        <param argument="--reference" type="text" optional="true" label="Reference condition" help="Where the sheet has several conditions, the one whose samples make the lineage.">
            <sanitizer sanitize="false" />
        </param>
    </xml>
    <xml name="--blacklist">
        <param argument="--blacklist" type="data" format="bed,encodepeak,interval,tabular" optional="true" multiple="true" label="Regions to leave out" help="Loci that overlap them are dropped. Use the ENCODE blacklist of your genome." />
    </xml>
    <xml name="--chrom-sizes">
        <param argument="--chrom-sizes" type="data" format="len,tabular,tsv" optional="true" label="Chromosome lengths" help="Loci are clipped to them." />
    </xml>
    <xml name="--loci">
        <param argument="--loci" type="data" format="bed,encodepeak,interval" optional="true" label="Loci" help="Your own BED file, in place of the master list." />
    </xml>
    <xml name="--calls">
        <param argument="--calls" type="data" format="tabular,tsv,csv" optional="true" label="Calls" help="@REQUIRED@ In place of peaks: loci by cell types, 0 or 1." />
    </xml>
    <xml name="--signal">
        <param argument="--signal" type="data" format="tabular,tsv,csv" optional="true" label="Signal table" help="In place of tracks: loci by cell types or by samples." />
    </xml>
    <xml name="--states">
        <param argument="--states" type="data" format="tabular,tsv,csv" optional="true" label="States table" help="In place of tracks: loci by cell types." />
    </xml>
    <xml name="--cell-types">
        <param argument="--cell-types" type="text" optional="true" label="Names of the cell types" help="Only for matrices without a header: one for each column. Put commas between the names.">
            <sanitizer sanitize="false" />
        </param>
    </xml>
    <xml name="--counts">
        <param argument="--counts" type="data" format="tabular,tsv,csv" optional="true" label="Count table" help="@REQUIRED@ Raw counts, loci by samples, as from featureCounts." />
    </xml>
    <xml name="--tree">
        <param argument="--tree" type="data" format="newick,csv,tabular,tsv,txt" optional="true" label="Lineage tree" help="@REQUIRED@ One parent,child pair on each line, or Newick. Spell the cell types as your samples do." />
    </xml>
    <xml name="--motifs">
        <param argument="--motifs" type="data" format="txt" optional="true" label="Motifs" help="@REQUIRED@ A JASPAR, MEME, HOMER, CIS-BP or TRANSFAC file." />
    </xml>
    <xml name="--genome">
        <param argument="--genome" type="data" format="fasta,fasta.gz" optional="true" label="Genome" help="@REQUIRED@ FASTA of the build that the peaks were called on: plain, gzipped or bgzipped. It needs no index." />
    </xml>
    <xml name="--sequences">
        <param argument="--sequences" type="data" format="fasta,fasta.gz" optional="true" label="Sequences of the loci" help="@REQUIRED@ In place of the genome: FASTA with one record for each locus, named chrom:start-end." />
    </xml>
    <xml name="--regions">
        <param argument="--regions" type="data" format="bed,encodepeak,interval,tabular,vcf,vcf_bgzip,csv" optional="true" multiple="true" label="Region sets" help="ChIP-seq peaks, enhancers or other regions; or variants, as VCF or a table of chrom, pos and weight. Each set takes the name of its file." />
    </xml>
    <xml name="--genes">
        <param argument="--genes" type="data" format="gtf,gtf.gz,gff3,gff3.gz,bed,tabular" optional="true" label="Genes" help="GTF, GFF3, refFlat, or start sites as BED. Gives each locus its nearest gene." />
    </xml>
    <xml name="--expression">
        <param argument="--expression" type="data" format="tabular,tsv,csv" optional="true" label="Expression" help="Genes by cell types or by samples: counts, normalised values or their logs. Needs the genes." />
    </xml>
    <xml name="--gene-sets">
        <param argument="--gene-sets" type="data" format="txt" optional="true" multiple="true" label="Gene sets" help="A GMT file, such as MSigDB's. Needs the genes." />
    </xml>
    <xml name="--promoters">
        <param argument="--promoters" type="data" format="bed,encodepeak,interval,tabular" optional="true" label="Known promoters" help="To overlap with the loci near start sites. Needs the genes." />
    </xml>
    <xml name="--enhancers">
        <param argument="--enhancers" type="data" format="bed,encodepeak,interval,tabular" optional="true" label="Known enhancers" help="To overlap with the loci far from start sites. Needs the genes." />
    </xml>
    <xml name="other_options">
        <param argument="--colors" type="data" format="txt" optional="true" label="Colours of the chromatin states" help="On each line a state, and its colour as #E69F00 or 230,159,0." />
        <param argument="--keep-samples" type="boolean" truevalue="--keep-samples" falsevalue="" checked="false" label="Keep samples that look broken" help="They are named in a warning, but neither refused nor left out." />
    </xml>
    <xml name="sample_quality.tsv" token_name="sample_quality">
        <data name="@NAME@" format="tabular" from_work_dir="out/sample_quality.tsv" label="Sample quality on ${on_string}">
            <yield />
            <actions>
                <action name="column_names" type="metadata" default="sample,cell_type,replicate,status,sites,reads,overlap,correlation,closest,rank,evidence" />
            </actions>
        </data>
    </xml>
    <token name="@LINK_INPUTS@"><![CDATA[
#if $data.source == 'peaks'
    #silent $boxes.append(('--blacklist', 'Regions to leave out', $data.places.blacklist, 'file', False))
#end if
#if $data.source == 'peaks'
    #silent $boxes.append(('--chrom-sizes', 'Chromosome lengths', [$data.places.chrom_sizes], 'file', False))
#end if
#if $data.source == 'peaks'
    #silent $boxes.append(('--loci', 'Loci', [$data.places.loci], 'file', False))
#end if
#if $data.source == 'calls'
    #silent $boxes.append(('--calls', 'Calls', [$data.calls], 'file', True))
#end if
#if $data.source == 'calls'
    #silent $boxes.append(('--signal', 'Signal table', [$data.signal], 'file', False))
#end if
#if $data.source == 'calls'
    #silent $boxes.append(('--states', 'States table', [$data.states], 'file', False))
#end if
#if $data.source == 'counts'
    #silent $boxes.append(('--counts', 'Count table', [$data.counts], 'file', True))
#end if
#if $lineage.source == 'history'
    #silent $boxes.append(('--tree', 'Lineage tree', [$lineage.tree], 'file', True))
#end if
#if $annotation.motif.source == 'scan'
    #silent $boxes.append(('--motifs', 'Motifs', [$annotation.motif.motifs], 'file', True))
#end if
#if $annotation.motif.source == 'scan' and $annotation.motif.reference.source == 'history'
    #silent $boxes.append(('--genome', 'Genome', [$annotation.motif.reference.genome], 'file', True))
#end if
#if $annotation.motif.source == 'scan' and $annotation.motif.reference.source == 'sequences'
    #silent $boxes.append(('--sequences', 'Sequences of the loci', [$annotation.motif.reference.sequences], 'file', True))
#end if
#silent $boxes.append(('--regions', 'Region sets', $annotation.regions, 'named', False))
#silent $boxes.append(('--genes', 'Genes', [$annotation.genes], 'file', False))
#silent $boxes.append(('--expression', 'Expression', [$annotation.expression], 'file', False))
#silent $boxes.append(('--gene-sets', 'Gene sets', $annotation.gene_sets, 'file', False))
#silent $boxes.append(('--promoters', 'Known promoters', [$annotation.promoters], 'file', False))
#silent $boxes.append(('--enhancers', 'Known enhancers', [$annotation.enhancers], 'file', False))
#silent $boxes.append(('--colors', 'Colours of the chromatin states', [$more.colors], 'file', False))
@LINK_FILES@
    ]]></token>
    <token name="@COMMAND@"><![CDATA[
chromlineage check
@FILE_OPTIONS@
#if $data.source == 'peaks'
    #if $data.reference
        --reference $quote(str($data.reference))
    #end if
#end if
#if $data.source == 'calls'
    #if $data.cell_types
        --cell-types $quote(str($data.cell_types))
    #end if
#end if
#if $data.source == 'counts'
    #if $data.reference
        --reference $quote(str($data.reference))
    #end if
#end if
$more.keep_samples
@THREADS@
    ]]></token>
</macros>
